import pytest

from ontosub.embeddings.projection import MAX_CHAIN_TARGETS, build_rdf_graph, project_ontology
from ontosub.ontology import Annotation
from ontosub.ontology import build_construct as c
from tests.embeddings.synthetic import build_existential, build_ontology, build_subsumption

RESTRICTIONS = {
    "some": lambda filler: build_existential("r", filler),
    "only": lambda filler: c("ObjectAllValuesFrom", "r", filler),
    "min": lambda filler: c("ObjectMinCardinality", 1, "r", filler),
    "max": lambda filler: c("ObjectMaxCardinality", 2, "r", filler),
    "exactly": lambda filler: c("ObjectExactCardinality", 3, "r", filler),
}
FILLERS = [("B", "B"), (c("ObjectUnionOf", "B", "C"), "BC"), (c("ObjectIntersectionOf", "B", "C"), "BC")]


def project_axioms(*axioms):
    return set(project_ontology(build_ontology("", axioms)))


def build_taxonomy_triples(subject, parent):
    return {(subject, "SubClassOf", parent), (parent, "SuperClassOf", subject)}


@pytest.mark.parametrize("kind", RESTRICTIONS)
@pytest.mark.parametrize(("filler", "names"), FILLERS)
def test_restriction_is_projected_on_either_side(kind, filler, names):
    restriction, expected = RESTRICTIONS[kind](filler), {("A", "r", name) for name in names}
    assert project_axioms(build_subsumption("A", restriction)) == expected
    assert project_axioms(build_subsumption(restriction, "A")) == expected


def test_domain_and_range_project_to_one_triple():
    domain = c("ObjectPropertyDomain", "r", "A")
    assert project_axioms(domain, c("ObjectPropertyRange", "r", "B")) == {("A", "r", "B")}
    assert project_axioms(domain, c("ObjectPropertyRange", "s", "B")) == set()


def test_has_value_projects_to_the_types_of_the_individual():
    triples = project_axioms(build_subsumption("A", c("ObjectHasValue", "r", "b")), c("ClassAssertion", "B", "b"))
    assert triples == {("A", "r", "B"), ("b", "Type", "B"), ("B", "TypeOf", "b")}


@pytest.mark.parametrize("inverse", ["a", "z"])
def test_inverse_property_swaps_subject_and_object(inverse):
    triples = project_axioms(
        build_subsumption("A", build_existential("r", "B")), c("InverseObjectProperties", "r", inverse)
    )
    assert triples == {("A", "r", "B"), ("B", inverse, "A")}
    assert project_axioms(build_subsumption("A", build_existential(c("ObjectInverseOf", "r"), "B"))) == {
        ("B", "r", "A")
    }


def test_property_chain_projects_to_a_triple_and_its_inverse():
    links = [
        build_subsumption("A", build_existential("s", "C")),
        build_subsumption("C", build_existential("t", "D")),
        build_subsumption("B", build_existential("u", "D")),
    ]
    chain = c("SubObjectPropertyOf", c("ObjectPropertyChain", "s", "t", c("ObjectInverseOf", "u")), "r")
    triples = project_axioms(*links, chain, c("InverseObjectProperties", "r", "back"))
    assert triples - project_axioms(*links) == {("A", "r", "B"), ("B", "back", "A")}


def test_a_chain_through_a_hub_does_not_list_all_pairs():
    leaves = [
        axiom
        for i in range(500)
        for axiom in (
            build_subsumption(f"A{i}", build_existential("s", "H")),
            build_subsumption("H", build_existential("t", f"B{i}")),
        )
    ]
    triples = project_axioms(*leaves, c("SubObjectPropertyOf", c("ObjectPropertyChain", "s", "t"), "r"))
    assert sum(relation == "r" for _, relation, _ in triples) == 500 * MAX_CHAIN_TARGETS


def test_subsumption_projects_in_both_directions():
    assert project_axioms(build_subsumption("B", "A")) == build_taxonomy_triples("B", "A")


def test_a_definition_gives_its_genus_and_its_restrictions():
    definition = c("EquivalentClasses", "A", c("ObjectIntersectionOf", "G", build_existential("r", "B")))
    assert project_axioms(definition) == build_taxonomy_triples("A", "G") | {("A", "r", "B")}


def test_the_members_of_a_union_are_children_and_never_parents():
    union = c("ObjectUnionOf", "B", "C")
    assert project_axioms(build_subsumption("A", union)) == set()
    assert project_axioms(c("EquivalentClasses", "A", union)) == build_taxonomy_triples(
        "B", "A"
    ) | build_taxonomy_triples("C", "A")
    assert project_axioms(c("DisjointUnion", "A", "B", "C")) == build_taxonomy_triples(
        "B", "A"
    ) | build_taxonomy_triples("C", "A")


def test_axioms_that_relate_no_two_classes_give_no_triples():
    thing = "http://www.w3.org/2002/07/owl#Thing"
    negated_axiom = build_subsumption("A", c("ObjectComplementOf", build_existential("r", "B")))
    unqualified_axiom = build_subsumption("A", c("ObjectMinCardinality", 1, "r"))
    assert (
        project_axioms(build_subsumption("A", thing), c("DisjointClasses", "A", "B"), negated_axiom, unqualified_axiom)
        == set()
    )


def test_property_assertions_are_kept():
    assert project_axioms(c("ObjectPropertyAssertion", "r", "a", "b")) == {("a", "r", "b")}


def test_the_rdf_graph_reaches_a_filler_only_through_a_blank_node():
    triples = build_rdf_graph(
        build_ontology(
            "AB", [build_subsumption("A", build_existential("r", "B"))], annotations=(Annotation("A", "note", "hi"),)
        )
    )
    (blank,) = (target for _, relation, target in triples if relation == "SubClassOf")
    assert {(a, b) for a, _, b in triples} == {("A", "hi"), ("A", blank), (blank, "r"), (blank, "B")}
