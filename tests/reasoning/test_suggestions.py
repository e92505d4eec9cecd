"""The whole pipeline's queue, checked by HermiT."""

import pytest

from ontosub import Settings, run
from ontosub.analysis.evaluation_split import split_edges
from ontosub.suggestion import TIER_THRESHOLDS
from tests.reasoning.ontologies import generate_axioms, parse_ontology


def assert_sound(oracle, ontology, settings, limit=None):
    before = oracle.query_ontology(ontology, classify=True)
    suggestions = run(ontology, settings).suggestions[:limit]
    for edge in (suggestion.edge for suggestion in suggestions):
        assert not oracle.causes_contradiction(ontology, [edge], before), edge
        assert not {(edge.subject, edge.parent), (edge.parent, edge.subject)} & before.entailed, edge
    return len(suggestions)


@pytest.mark.parametrize("method", ["default", "distance"])
def test_pizza_suggestions_are_neither_entailed_nor_contradictory(oracle, pizza, method):
    split = split_edges(pizza)
    assert assert_sound(oracle, pizza.without_edges(split.valid + split.test), Settings(method=method), limit=25) >= 15


def test_generated_suggestions_are_neither_entailed_nor_contradictory(oracle, monkeypatch):
    monkeypatch.setitem(TIER_THRESHOLDS, "possible", 0.02)  # Generated classes have no informative labels.
    ontologies = (parse_ontology(generate_axioms(seed, individuals=True)) for seed in range(12))
    consistent = [
        ontology
        for ontology in ontologies
        if (oracle_result := oracle.query_ontology(ontology)) and oracle_result.consistent
    ]
    assert sum(assert_sound(oracle, ontology, Settings()) for ontology in consistent) >= 15
