"""Told subsumptions and disjointness, and syntactic tests of which reasoning the axioms need."""

from collections.abc import Iterator
from itertools import permutations
from typing import NamedTuple

from ontosub.ontology import Construct, Hierarchy, Ontology, Term
from ontosub.ontology.axioms import iter_conjuncts, iter_signature

THING = "http://www.w3.org/2002/07/owl#Thing"
NOTHING = "http://www.w3.org/2002/07/owl#Nothing"
BUILT_IN_PROPERTIES = frozenset(
    f"http://www.w3.org/2002/07/owl#{bound}{kind}Property" for bound in ("top", "bottom") for kind in ("Object", "Data")
)
_UNSATISFIABLE_NAMES = {NOTHING, *(iri for iri in BUILT_IN_PROPERTIES if "#bottom" in iri)}

_EL_KINDS = {
    "SubClassOf",
    "EquivalentClasses",
    "DisjointClasses",
    "ClassAssertion",
    "ObjectPropertyAssertion",
    "ObjectIntersectionOf",
    "ObjectSomeValuesFrom",
    "SubObjectPropertyOf",
    "EquivalentObjectProperties",
    "ObjectPropertyChain",
    "TransitiveObjectProperty",
    "ObjectPropertyDomain",
    "ObjectPropertyRange",
}
_PRIMITIVE_KINDS = {
    "ObjectPropertyAssertion",
    "DataPropertyAssertion",
    "SubObjectPropertyOf",
    "SubDataPropertyOf",
    "EquivalentObjectProperties",
    "EquivalentDataProperties",
    "InverseObjectProperties",
    "SymmetricObjectProperty",
    "TransitiveObjectProperty",
    "ReflexiveObjectProperty",
}
_POSITIVE_KINDS = _PRIMITIVE_KINDS | {
    "SubClassOf",
    "EquivalentClasses",
    "ClassAssertion",
    "SameIndividual",
    "ObjectPropertyDomain",
    "ObjectPropertyRange",
    "DataPropertyDomain",
    "FunctionalObjectProperty",
    "InverseFunctionalObjectProperty",
    "ObjectPropertyChain",
    "ObjectInverseOf",
    "ObjectIntersectionOf",
    "ObjectUnionOf",
    "ObjectOneOf",
    "ObjectSomeValuesFrom",
    "ObjectAllValuesFrom",
    "ObjectHasValue",
    "ObjectHasSelf",
}


class ToldHierarchy(NamedTuple):
    """Told facts over node ids. Deprecated classes and non-entity individuals get ids after the entities."""

    subsumptions: Hierarchy
    disjoint_groups: list[tuple[int, ...]]
    class_ids: dict[str, int]


def extract_told_hierarchy(ontology: Ontology) -> ToldHierarchy:
    """Collect the subsumptions and disjointness that `ontology` states between names."""
    node_ids, entity_count = dict(ontology.class_ids), len(ontology.entities)

    def get_node_id(iri: str) -> int:
        return node_ids.setdefault(iri, entity_count + len(node_ids) - ontology.class_count)

    subsumptions: list[tuple[int, int]] = []
    disjoint_groups: list[tuple[int, ...]] = []

    def add_superclass(subject: int, expression: Term) -> None:
        for term in iter_conjuncts(expression):
            if isinstance(term, str) and term != THING:
                subsumptions.append((subject, get_node_id(term)))
            elif isinstance(term, Construct) and term.kind == "ObjectComplementOf" and isinstance(term.args[0], str):
                disjoint_groups.append((subject, get_node_id(term.args[0])))

    for axiom in ontology.axioms:
        if axiom.kind == "ClassAssertion":
            # Anonymous and deprecated individuals are not entities. The key keeps a punned one apart from its class.
            individual_id = ontology.individual_ids.get(str(axiom.args[1]))
            node_id = get_node_id(f"individual {axiom.args[1]}") if individual_id is None else individual_id
            add_superclass(node_id, axiom.args[0])
        for subclass, superclass in get_inclusions(axiom):
            for term in (
                subclass.args if isinstance(subclass, Construct) and subclass.kind == "ObjectUnionOf" else (subclass,)
            ):
                if isinstance(term, str):
                    add_superclass(get_node_id(term), superclass)
        if (
            len(
                member_ids := [get_node_id(member) for member in get_disjoint_classes(axiom) if isinstance(member, str)]
            )
            > 1
        ):
            disjoint_groups.append(tuple(member_ids))
    if NOTHING in node_ids:
        disjoint_groups.append((node_ids[NOTHING], node_ids[NOTHING]))
    if THING in node_ids:
        subsumptions += [(entity, node_ids[THING]) for entity in range(entity_count)]
    subject_ids, parent_ids = zip(*subsumptions, strict=True) if subsumptions else ((), ())
    node_count = entity_count + len(node_ids) - ontology.class_count
    return ToldHierarchy(Hierarchy(node_count, subject_ids, parent_ids), disjoint_groups, node_ids)


def get_inclusions(axiom: Construct) -> list[tuple[Term, ...]]:
    """Return the (subclass, superclass) expressions that a class `axiom` abbreviates."""
    match axiom.kind:
        case "SubClassOf":
            return [axiom.args]
        case "EquivalentClasses":
            return list(permutations(axiom.args, 2))
        case "DisjointUnion":
            return list(permutations((axiom.args[0], Construct("ObjectUnionOf", axiom.args[1:]))))
    return []


def get_disjoint_classes(axiom: Construct) -> tuple[Term, ...]:
    """Return the class expressions that `axiom` declares pairwise disjoint."""
    if axiom.kind == "DisjointUnion":
        return axiom.args[1:]
    return axiom.args if axiom.kind == "DisjointClasses" else ()


def is_primitive(axiom: Construct) -> bool:
    """Return whether `axiom` is primitive, as all those of a typical OBO file are.

    Primitive axioms give necessary conditions of names, and no sufficient ones. Among them, every entailed edge is a
    path of told subsumptions, and every contradiction starts at a node under two disjoint classes.
    """
    match axiom.kind:
        case "SubClassOf":
            subclass, superclass = axiom.args
            return _is_name(subclass) and (
                isinstance(superclass, str) or all(map(_is_existential_path, iter_conjuncts(superclass)))
            )
        case "ClassAssertion":
            return all(map(_is_existential_path, iter_conjuncts(axiom.args[0])))
        case "EquivalentClasses" | "DisjointClasses":
            return all(map(_is_name, axiom.args))
    return axiom.kind in _PRIMITIVE_KINDS and _UNSATISFIABLE_NAMES.isdisjoint(iter_signature(axiom))


def _is_name(term: Term) -> bool:
    return isinstance(term, str) and term != THING


def _is_existential_path(term: Term) -> bool:
    if isinstance(term, Construct):
        is_existential = term.kind in ("ObjectSomeValuesFrom", "ObjectHasValue", "ObjectInverseOf")
        return is_existential and all(map(_is_existential_path, term.args))
    return term not in _UNSATISFIABLE_NAMES


def can_clash(term: Term) -> bool:
    """Return whether `term` is negative. If no axiom is, one element in every class and property is a model."""
    if isinstance(term, Construct):
        return term.kind not in _POSITIVE_KINDS or any(map(can_clash, term.args))
    return term in _UNSATISFIABLE_NAMES


def is_el(axiom: Construct) -> bool:
    """Return whether `axiom` is in the OWL 2 EL profile without nominals, data ranges, self restrictions and keys."""
    return _EL_KINDS.issuperset(iter_kinds(axiom)) and BUILT_IN_PROPERTIES.isdisjoint(iter_signature(axiom))


def iter_kinds(term: Term) -> Iterator[str]:
    """Yield the kind of each construct in `term`."""
    if isinstance(term, Construct):
        yield term.kind
        for operand in term.args:
            yield from iter_kinds(operand)
