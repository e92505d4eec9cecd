import random
from collections import Counter

import pytest

from ontosub.ontology import Ontology
from ontosub.reasoning import Status, classify, explain_edge, screen
from tests.reasoning.ontologies import generate_axioms, parse_edges, parse_ontology

FURNITURE = parse_ontology(
    "Sub(Rocker Seat) Sub(Desk Table) Apart(Seat Table Lamp) Sub(Rocker Heirloom) Sub(Bench Thing)"
)


@pytest.mark.parametrize(
    ("edge", "accepted", "message"),
    [
        (
            "Heirloom<Desk",
            "Bench<Seat",
            "This edge would make “Rocker” unsatisfiable: “Rocker” is a subclass of “Seat”, "
            "“Rocker” is a subclass of “Heirloom”, "
            "“Heirloom” is a subclass of “Desk” (this edge), “Desk” is a subclass of “Table”, and “Lamp”, "
            "“Seat”, and “Table” are disjoint.",
        ),
        (
            "Seat<Bench",
            "Bench<Rocker",
            "This edge would close a cycle, making “Seat” and “Bench” equivalent: "
            "“Seat” is a subclass of “Bench” (this edge), “Bench” is a subclass of “Rocker” (accepted), and "
            "“Rocker” is a subclass of “Seat”.",
        ),
        (
            "Bench<Seat",
            "Bench<Rocker",
            "This edge already follows: “Bench” is a subclass of “Rocker” (accepted) and "
            "“Rocker” is a subclass of “Seat”.",
        ),
    ],
)
def test_message_lists_the_justification(edge, accepted, message):
    clash = explain_edge(classify(FURNITURE), *parse_edges(edge), parse_edges(accepted))
    assert clash.message == message
    assert list(clash.edges) == parse_edges(f"{accepted} {edge}" if "(accepted)" in message else edge)


def test_acceptable_and_unknown_edges_have_no_explanation():
    assert [explain_edge(classify(FURNITURE), edge) for edge in parse_edges("Bench<Seat Gone<Seat")] == [None, None]


def test_justifications_are_sufficient_and_minimal_for_hermit(oracle):
    counts = Counter()
    for seed in range(60):
        ontology, rng = parse_ontology(generate_axioms(seed, individuals=seed % 2)), random.Random(seed)
        classification = classify(ontology)
        if classification.unsatisfiable_mask.any():
            continue
        for _ in range(6):
            subject_id, parent_id = rng.randrange(len(ontology.entities)), rng.randrange(ontology.class_count)
            if screen(classification, [subject_id], [parent_id]).statuses[0] not in (
                Status.CYCLE,
                Status.UNSATISFIABLE,
            ):
                continue
            clash = explain_edge(classification, ontology.edge(subject_id, parent_id))
            violations = oracle.find_violations(Ontology((), clash.axioms), clash.edges)
            assert violations != set(), seed
            for removed_axiom in clash.axioms:
                subset = tuple(axiom for axiom in clash.axioms if axiom != removed_axiom)
                assert not violations or oracle.find_violations(Ontology((), subset), clash.edges) != violations, seed
            counts[clash.status] += 1
    assert min(counts[Status.CYCLE], counts[Status.UNSATISFIABLE]) > 5
