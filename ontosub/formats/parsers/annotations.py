"""Normalize annotation assertions, and derive deprecations from them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, groupby

from ontosub.formats.parsers.iris import expand_curie
from ontosub.formats.parsers.vocabulary import ALTERNATIVE_ID, DCTERMS, DEPRECATED, OBO, OIO, REPLACED_BY
from ontosub.ontology import Annotation, Construct, Literal
from ontosub.ontology.namespaces import get_id_space

type AnnotationsBySubject = dict[str, list[Annotation]]

# OBO converters add these properties. They duplicate the IRI, and would make the model depend on the format.
_ID_PROPERTIES = {OIO + "id", OIO + "shorthand"}
_REPLACEMENT_PROPERTIES = (REPLACED_BY, OIO + "replacedBy", DCTERMS + "isReplacedBy")
_EXCLUDED_PARENT = "excluded_subClassOf"
_REFERENCE_SUFFIXES = (*_REPLACEMENT_PROPERTIES, OIO + "consider", _EXCLUDED_PARENT)
_OBSOLETE_CLASS = OIO + "ObsoleteClass"
_match_curie = re.compile(r"\s*[\w.-]*:\S+\s*").fullmatch


def iter_excluded_parents(axioms: Sequence[Construct], properties: set[str]) -> Iterator[Annotation]:
    """Yield an annotation for each of `axioms` that uses an ``excluded_subClassOf`` in `properties` logically."""
    exclusion_properties = {iri for iri in properties if iri.endswith(_EXCLUDED_PARENT)}
    for axiom in axioms if exclusion_properties else ():
        match axiom.args:
            case str(subject), Construct("ObjectSomeValuesFrom" | "ObjectHasValue", (str(predicate), str(parent))):
                is_iri = True
            case str(predicate), str(subject), str(parent) | Literal(parent) as value:
                is_iri = isinstance(value, str)
            case _:
                continue
        if predicate in exclusion_properties:
            yield Annotation(subject, predicate, parent, is_iri=is_iri)


def group_annotations(
    assertions: list[Annotation], subjects: set[str], prefixes: dict[str, str]
) -> AnnotationsBySubject:
    """Return the sorted, distinct `assertions` about each of `subjects`.

    Tools write a reference to a term as an IRI or as a CURIE in a string. The latter is expanded with `prefixes`.
    """
    references = {iri for iri in {a.property for a in assertions} if iri.endswith(_REFERENCE_SUFFIXES)}
    non_obo_iris = sorted(iri for iri in subjects if references and not iri.startswith(OBO))
    iris_by_id = {f"{prefix}:{iri.rpartition('_')[2]}": iri for iri in non_obo_iris if (prefix := get_id_space(iri))}
    groups: AnnotationsBySubject = defaultdict(list)
    for annotation in assertions:
        if annotation.property in references and not annotation.is_iri and _match_curie(annotation.value):
            iri = expand_curie(curie := annotation.value.strip(), prefixes)
            iri = iri if iri in subjects else iris_by_id.get(curie, iri)
            annotation = Annotation(annotation.subject, annotation.property, iri, is_iri=True)
        if annotation.property not in _ID_PROPERTIES:
            groups[annotation.subject].append(annotation)
    return {iri: [key for key, _ in groupby(sorted(groups[iri]))] for iri in sorted(subjects & groups.keys())}


def find_deprecated_terms(
    annotations: AnnotationsBySubject, axioms: Sequence[Construct], prefixes: dict[str, str]
) -> dict[str, tuple[str, ...]]:
    """Return the replacements of each IRI that `annotations` or `axioms` deprecate. `prefixes` expands alt_ids."""
    # Before owl:deprecated, OBO ontologies made their obsolete terms subclasses of one class.
    replacements: dict[str, set[str]] = {
        iri: set()
        for axiom in axioms
        if axiom.args[-1] == _OBSOLETE_CLASS and axiom.kind == "SubClassOf" and isinstance(iri := axiom.args[0], str)
    }
    if replacements:
        replacements[_OBSOLETE_CLASS] = set()
    alternative_ids = []
    for annotation in chain.from_iterable(annotations.values()):
        if annotation.property == DEPRECATED and annotation.value.strip().lower() in ("true", "1"):
            replacements.setdefault(annotation.subject, set())
        elif annotation.property == ALTERNATIVE_ID:
            alternative_ids.append((expand_curie(annotation.value.strip(), prefixes), annotation.subject))
    for old_iri, new_iri in alternative_ids:
        if old_iri != new_iri and (old_iri in replacements or old_iri not in annotations):
            replacements.setdefault(old_iri, set()).add(new_iri)
    for iri, targets in replacements.items():
        targets.update(a.value for a in annotations.get(iri, ()) if a.property in _REPLACEMENT_PROPERTIES and a.is_iri)
    return {iri: tuple(sorted(replacements[iri])) for iri in sorted(replacements)}
