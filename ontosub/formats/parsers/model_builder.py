"""Merge the modules of an imports closure into one `Ontology`."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain

import msgspec

from ontosub.formats.parsers.annotations import find_deprecated_terms, group_annotations, iter_excluded_parents
from ontosub.formats.parsers.closure import ImportsClosure
from ontosub.formats.parsers.errors import ReadError
from ontosub.formats.parsers.grammar import collect_signature, normalize_axioms
from ontosub.formats.parsers.labels import select_names
from ontosub.formats.parsers.module import merge_declarations
from ontosub.formats.parsers.ownership import infer_own_iris, select_own_iris
from ontosub.formats.parsers.truncation import check_declarations
from ontosub.formats.parsers.vocabulary import BUILT_IN_NAMESPACES, DEPRECATED
from ontosub.ontology import Entity, Kind, Ontology
from ontosub.ontology.namespaces import get_legacy_iri

_NON_ENTITY_PREFIXES = (*BUILT_IN_NAMESPACES, "_:")


def build_ontology(closure: ImportsClosure, language: str, own: Sequence[str] | None) -> Ontology:
    """Build the model of `closure`, in a format-independent order. `language` and `own` are as for `read`."""
    modules = closure.modules
    axioms_by_key = {msgspec.json.encode(axiom): axiom for m in modules for axiom in normalize_axioms(m.axioms)}
    axioms = tuple(axioms_by_key[key] for key in sorted(axioms_by_key))
    signature = merge_declarations(modules)
    declared_classes = set(signature["Class"])
    collect_signature(axioms, signature)
    signature["Property"] = signature["ObjectProperty"] | signature["DataProperty"]
    classes, individuals, properties = (
        {iri for iri in signature[kind] if not iri.startswith(_NON_ENTITY_PREFIXES)}
        for kind in ("Class", "NamedIndividual", "Property")
    )
    # In RDF, a type assertion on an ontology IRI is metadata of the ontology.
    individuals -= {module.iri for module in modules}
    prefixes = {prefix: iri for module in reversed(modules) for prefix, iri in module.prefixes.items()}
    warnings = closure.warnings
    if not closure.missing_imports:
        for document, module in zip(closure.documents, modules, strict=True):
            warnings += tuple(check_declarations(document, module, classes - declared_classes))

    assertions = [*chain.from_iterable(m.annotations for m in modules), *iter_excluded_parents(axioms, properties)]
    # An obsolete term may have no declaration and no axioms.
    undeclared_iris = {a.subject for a in assertions if a.property == DEPRECATED}.difference(*signature.values())
    annotations = group_annotations(assertions, classes | individuals | properties | undeclared_iris, prefixes)
    deprecated = find_deprecated_terms(annotations, axioms, prefixes)
    classes, individuals = classes - deprecated.keys(), individuals - deprecated.keys()
    if not classes:
        cause = " ".join(["it holds no classes, or only deprecated ones.", *closure.warnings])
        raise ReadError(cause, file=closure.documents[0].name)
    entity_iris = classes | individuals
    # Verdicts that are stored under the legacy IRI of an OBO id follow the term, as those of a merged id do.
    for iri in sorted(filter(get_legacy_iri, chain(entity_iris, deprecated))):
        if (legacy_iri := get_legacy_iri(iri)) and legacy_iri not in entity_iris:
            deprecated.setdefault(legacy_iri, (iri,))

    if own:
        own_iris = select_own_iris(own, entity_iris, prefixes)
    else:
        own_iris = infer_own_iris(closure, classes, individuals, annotations)
    iris_by_kind: dict[Kind, set[str]] = {"class": classes, "individual": individuals}
    missing_imports = Counter({"missing imports": len(closure.missing_imports)})
    return Ontology(
        entities=tuple(
            Entity(iri, kind, *select_names(iri, annotations.get(iri, ()), language), iri in own_iris)
            for kind, iris in iris_by_kind.items()
            for iri in sorted(iris)
        ),
        axioms=axioms,
        annotations=tuple(chain.from_iterable(annotations.values())),
        deprecated=deprecated,
        properties={iri: select_names(iri, annotations.get(iri, ()), language)[0] for iri in sorted(properties)},
        prefixes=prefixes,
        iri=modules[0].iri,
        warnings=warnings,
        dropped_axioms=dict(sum((module.dropped_axioms for module in modules), missing_imports)),
    )
