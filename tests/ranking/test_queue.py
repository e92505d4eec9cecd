import numpy as np
import pytest
from msgspec import structs

from ontosub.ontology import Edge, build_construct
from ontosub.progress import ignore_progress
from ontosub.ranking import queue
from ontosub.ranking.ranker import Ranking
from ontosub.reasoning import classify
from tests.embeddings.synthetic import build_existential, build_ontology, build_subsumption

TOOLS = ["tool", "hand tool", "saw", "hacksaw", "drill", "awl"]
EDGES = [
    build_subsumption("hand tool", "tool"),
    build_subsumption("saw", "tool"),
    build_subsumption("hacksaw", "tool"),
    build_subsumption("drill", "tool"),
]


def select_edges(scores, axioms=(), per_entity=3):
    tools = build_ontology(TOOLS, [*EDGES, *axioms])
    rows = sorted((tools.class_ids[s], -score, tools.class_ids[p]) for (s, p), score in scores.items())
    subjects, negated, parents = map(np.array, zip(*rows, strict=True))
    classification = classify(tools)
    ranking = queue.filter_admissible(Ranking(subjects, parents, -negated.astype(np.float32)), classification)
    selection = queue.select_queue(ranking, classification, per_entity, 0.3, ignore_progress).queue
    return [(tools.entities[s].iri, tools.entities[p].iri) for s, p, _ in selection.iter_rows()]


def test_low_scores_are_excluded_even_for_parentless_classes():
    assert select_edges({("saw", "drill"): 0.01, ("awl", "saw"): 0.02, ("awl", "drill"): 0.01}) == []


def test_entailed_and_cyclic_edges_are_excluded():
    scores = {("hacksaw", "hand tool"): 0.9, ("tool", "saw"): 0.9, ("drill", "hand tool"): 0.8}
    assert select_edges(scores, [build_subsumption("hacksaw", "saw"), build_subsumption("saw", "hand tool")]) == [
        ("drill", "hand tool")
    ]


def test_edge_that_violates_a_restriction_is_excluded():
    restriction = build_construct("ObjectAllValuesFrom", "has", build_construct("ObjectComplementOf", "drill"))
    axioms = [build_subsumption("awl", restriction), build_subsumption("saw", build_existential("has", "drill"))]
    assert select_edges({("awl", "saw"): 0.9, ("awl", "hand tool"): 0.4}, axioms) == [("awl", "hand tool")]


def test_more_specific_parent_sorts_first_if_scores_are_close():
    scores = {("hacksaw", "hand tool"): 0.95, ("hacksaw", "saw"): 0.92}
    assert select_edges(scores, [build_subsumption("saw", "hand tool")]) == [
        ("hacksaw", "saw"),
        ("hacksaw", "hand tool"),
    ]
    scores["hacksaw", "saw"] = 0.5
    assert select_edges(scores, [build_subsumption("saw", "hand tool")]) == [
        ("hacksaw", "hand tool"),
        ("hacksaw", "saw"),
    ]


def test_only_one_direction_of_an_edge_is_queued():
    assert select_edges({("hacksaw", "saw"): 0.9, ("saw", "hacksaw"): 0.8}) == [("hacksaw", "saw")]
    assert select_edges({("awl", "tool"): 0.9, ("tool", "awl"): 0.9}) == [("awl", "tool")]


def test_per_entity_limits_the_rows_of_a_subject():
    assert select_edges({("awl", "saw"): 0.9, ("awl", "drill"): 0.8}, per_entity=1) == [("awl", "saw")]


def test_remove_edges_drops_only_the_given_edges():
    tools = build_ontology(TOOLS)
    ranking = Ranking(np.array([0, 0]), np.array([1, 2]), np.array([0.5, 0.4]))
    assert queue.remove_edges(ranking, [tools.edge(0, 1), Edge("gone", "saw")], tools).parents.tolist() == [2]


def test_pattern_is_the_shared_rule_or_else_the_parent():
    terms = build_ontology(["a loss", "a change", "b loss", "b change", "c"])
    subjects, parents = (
        np.array([terms.class_ids[name] for name in end])
        for end in (["a loss", "b loss", "c"], ["a change", "b change", "a loss"])
    )
    assert queue.describe_patterns(terms, subjects, parents) == ["… loss → … change", "… loss → … change", "… → a loss"]


@pytest.mark.parametrize(
    ("label", "is_homonym"), [("hand tool", True), ("Hand (tool)", True), ("(+)-hand tool", False)]
)
def test_homonym_is_excluded_for_a_class_with_a_parent(label, is_homonym):
    tools = build_ontology(TOOLS, EDGES)
    renamed = (
        structs.replace(entity, label="hand tool" if entity.iri == "saw" else label) for entity in tools.entities
    )
    tools = structs.replace(tools, entities=tuple(renamed))
    subjects = np.array([tools.class_ids["awl"], tools.class_ids["drill"]])
    ranking = Ranking(subjects, np.full(2, tools.class_ids["saw"]), np.full(2, 0.9, np.float32))
    queued_subjects = queue.select_queue(ranking, classify(tools), 3, 0.3, ignore_progress).queue.subjects
    assert {tools.entities[subject].iri for subject in queued_subjects} == ({"awl"} if is_homonym else {"awl", "drill"})
