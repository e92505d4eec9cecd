"""Infer which entities are the ontology's own. Imported entities get no suggestions, so the default is own."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Container, Sequence

from ontosub.formats.parsers.closure import ImportsClosure
from ontosub.formats.parsers.errors import ReadError
from ontosub.formats.parsers.iris import expand_curie
from ontosub.formats.parsers.module import Module
from ontosub.formats.parsers.vocabulary import OBO
from ontosub.ontology.axioms import iter_signature
from ontosub.ontology.namespaces import get_id_space, get_namespace

type IrisByNamespace = dict[str, set[str]]

_SHARED_VOCABULARIES = re.compile(
    r"https?://(?:www\.w3\.org|xmlns\.com|schema\.org|purl\.org/dc|www\.geneontology\.org/formats|www\.ifomis\.org)/"
)


def select_own_iris(own_prefixes: Sequence[str], iris: Collection[str], prefixes: dict[str, str]) -> set[str]:
    """Return the `iris` that match one of `own_prefixes`: an IRI prefix, or a CURIE prefix such as ``GO``."""
    own_iris: set[str] = set()
    entries = [own_prefixes] if isinstance(own_prefixes, str) else own_prefixes
    for prefix in (part.strip() for entry in entries for part in ([entry] if "/" in entry else entry.split(","))):
        id_space = prefix.rstrip("_:")
        expansions = (prefix, expand_curie(prefix if ":" in prefix else id_space + ":", prefixes))
        matching_iris = [iri for iri in iris if id_space in iri and get_id_space(iri) == id_space]
        if not matching_iris or id_space in prefixes:
            matching_iris += [iri for iri in iris if iri.startswith(expansions)]
        if not matching_iris:
            largest_namespaces = Counter(map(get_namespace, sorted(iris))).most_common(3)
            raise ReadError(f"no term starts with {prefix}. Most start with {', '.join(dict(largest_namespaces))}")
        own_iris.update(matching_iris)
    return own_iris


def infer_own_iris(
    closure: ImportsClosure, classes: set[str], individuals: set[str], annotated: Container[str]
) -> set[str]:
    """Return the own IRIs among `classes` and `individuals` of `closure`. `annotated` has the IRIs with annotations."""
    main, *imports = closure.modules
    all_iris = classes | individuals
    groups: IrisByNamespace = defaultdict(set)
    for iri in all_iris:
        groups[get_namespace(iri)].add(iri)
    if len(groups) == 1 and not main.imports:
        return all_iris

    described_iris = main.described_iris & all_iris
    imported_iris = set().union(*(module.described_iris for module in imports))
    local_iris = described_iris - imported_iris
    # The primary namespaces are those that the ontology IRI names.
    primary = {prefix for prefix in groups if _is_named_by(main, prefix) and groups[prefix] & classes}
    primary -= {prefix for prefix in primary for longer_prefix in primary if _is_shadowed(main, prefix, longer_prefix)}
    own_iris = set()
    for prefix, iris in groups.items():
        if prefix in primary:
            own_iris |= iris
        elif iris & local_iris or (not main.imports and len(iris & classes) >= len(classes) / 2):
            own_iris |= iris - imported_iris
    merged_namespaces = _find_merged_namespaces(main, groups, primary, classes & own_iris)
    for prefix in merged_namespaces - _find_secondary_id_spaces(main, groups, primary, local_iris):
        own_iris -= groups[prefix]
    if closure.missing_imports and sum(iri in annotated for iri in own_iris) > len(own_iris) / 2:
        # If most terms are annotated, an undescribed one belongs to a missing import.
        own_iris &= described_iris | imported_iris
    return own_iris if own_iris & classes or own_iris & described_iris else all_iris


def _is_named_by(module: Module, namespace: str) -> bool:
    """Return whether the IRI of `module` names `namespace`, as ``…/obo/cl/cl-basic.owl`` names ``…/obo/CL_``."""
    stem = re.sub(r"(?:\.(?:owl|rdf|ttl|obo|ofn|omn|owx))?[#/]*$", "", _strip_scheme(module.iri))
    if namespace.endswith("_"):
        is_obo = stem.startswith(_strip_scheme(OBO))
        path = stem.removeprefix(_strip_scheme(OBO)) if is_obo else stem.partition("/")[2]
        # In …/obo/envo/imports/chebi_import.owl, the first directory names the ontology.
        directory = path.partition("/")[0]
        words = re.sub("[^a-z0-9]+", "_", directory if is_obo and directory != "subsets" else path)
        if f"_{_get_last_segment(namespace)}" in f"_{words}_":
            return True
    return bool(stem) and re.match(re.escape(stem) + r"[#/._:]", _strip_scheme(namespace)) is not None


def _is_shadowed(module: Module, namespace: str, longer_namespace: str) -> bool:
    """Return whether `module` names `namespace` only inside `longer_namespace`, as shop_tl.owl does ``SHOP_``."""
    id_space, longer_id_space = _get_last_segment(namespace), _get_last_segment(longer_namespace)
    is_substring = id_space.endswith("_") and id_space != longer_id_space and f"_{id_space}" in f"_{longer_id_space}"
    return is_substring and longer_id_space[:-1] in module.iri.lower().replace("-", "_")


def _get_last_segment(namespace: str) -> str:
    return re.split("[/#]", namespace)[-1].lower()


def _strip_scheme(iri: str) -> str:
    return re.sub(r"^https?://(?:www\.)?", "", iri.lower())


def _find_secondary_id_spaces(
    main: Module, groups: IrisByNamespace, primary: set[str], local_iris: set[str]
) -> set[str]:
    """Return the id spaces within `local_iris` that `main` puts under `primary` terms, which never refer to them."""
    candidates = {prefix for prefix, iris in groups.items() if prefix.endswith("_") and iris <= local_iris} - primary
    if not candidates or not primary:
        return set()
    primary_iris, candidate_iris = (set().union(*map(groups.__getitem__, keys)) for keys in (primary, candidates))
    attached_iris = set()
    for axiom in main.axioms:
        if axiom.kind in ("SubClassOf", "EquivalentClasses") and isinstance(subject := axiom.args[0], str):
            parent = axiom.args[-1]
            if subject in primary_iris:
                candidates -= set(map(get_namespace, candidate_iris.intersection(iter_signature(parent))))
            elif isinstance(parent, str) and (
                parent in primary_iris or parent in groups.get(get_namespace(subject), ())
            ):
                attached_iris.add(subject)
    # A release may merge one or two imported terms under its own.
    stems = tuple(prefix.removesuffix("_") for prefix in primary)
    candidates = {prefix for prefix in candidates if len(groups[prefix]) > 2 or prefix.startswith(stems)}
    return {prefix for prefix in candidates if groups[prefix] <= attached_iris}


def _find_merged_namespaces(main: Module, groups: IrisByNamespace, primary: set[str], classes: set[str]) -> set[str]:
    """Return the keys of `groups` that were merged into `main` from other ontologies."""
    class_counts = {prefix: count for prefix, iris in groups.items() if (count := len(iris & classes))}
    if not class_counts:
        return set()
    merged = {prefix for prefix in class_counts if prefix.startswith(OBO) or _SHARED_VOCABULARIES.match(prefix)}
    if primary:
        hosts = {prefix: _strip_scheme(prefix).partition("/")[0] for prefix in groups}
        if any(p.startswith(OBO) for p in primary) or sum(class_counts[p] for p in primary) >= len(classes) / 2:
            primary_hosts = {hosts[prefix] for prefix in primary}
            merged |= {prefix for prefix in class_counts if hosts[prefix] not in primary_hosts}
        merged |= {prefix for prefix in groups if prefix.startswith(OBO) or hosts[prefix] == "orcid.org"}
        return merged - primary
    # An ontology refers to the terms that it imports more often than they refer to it.
    largest_namespace = max(sorted(class_counts), key=class_counts.__getitem__)
    reference_balance: Counter[str] = Counter()
    for axiom in main.axioms:
        if axiom.kind == "SubClassOf" and isinstance(subject := axiom.args[0], str):
            for target in classes.intersection(iter_signature(axiom.args[1])):
                if subject in groups[largest_namespace]:
                    reference_balance[get_namespace(target)] += 1
                elif target in groups[largest_namespace]:
                    reference_balance[get_namespace(subject)] -= 1
    return {prefix for prefix in merged - {largest_namespace} if reference_balance[prefix] > 0}
