import random
from collections import Counter

import numpy as np
import pytest

from ontosub.reasoning import Retirement, Status, classify, screen
from tests.reasoning.ontologies import generate_axioms, parse_edges, parse_id_arrays, parse_ontology
from tests.reasoning.test_screening import BASE_AXIOMS, list_unrefuted_edges


def build_retirement(ontology, queue):
    return Retirement(classify(ontology), *np.array(parse_id_arrays(ontology, queue), np.int32))


@pytest.mark.parametrize(
    ("axioms", "suggestion"),
    [
        ("Sub(Salad Some(has Tofu)) Same(Green Some(has Plant))", "Salad<Green"),
        ("Sub(Salad Some(has Tofu)) Same(Green Some(has Plant))", "Green<Salad"),
        ("Sub(Salad Some(has Tofu)) Sub(Grill Only(has Meat))", "Salad<Grill"),
        ("Sub(Salad Some(has Tofu)) Sub(Grill Only(has Meat))", "Grill<Salad"),
        ("Sub(Tofu Some(in Box)) Sub(Cooler Only(Inverse(in) Meat))", "Box<Cooler"),
        ("Sub(Salad Some(has Tofu)) Sub(Salad Some(has Cube)) FunctionalObjectProperty(has)", "Cube<Meat"),
        ("Sub(Grill Some(sears Thing)) ObjectPropertyDomain(sears Meat)", "Tofu<Grill"),
        ("Is(Tofu i_cube) Fact(has i_lunch i_cube) Sub(Grill Only(has Meat))", "i_lunch<Grill"),
    ],
)
def test_accepted_edge_retires_entailed_suggestions_until_undo(axioms, suggestion):
    retirement = build_retirement(parse_ontology(BASE_AXIOMS + axioms), f"{suggestion} Spare<Meat")
    assert retirement.find_retired([tuple(parse_edges("Tofu<Plant"))]).tolist() == [True, False]
    assert retirement.find_retired([]).tolist() == [False, False]


def test_unaffected_suggestions_consume_no_steps():
    class_indexes = range(4_000)
    others = " ".join(f"Sub(C{index} Some(has Spare))" for index in class_indexes)
    ontology = parse_ontology(f"{BASE_AXIOMS} {others} Sub(Salad Some(has Tofu)) Sub(Grill Only(has Meat))")
    retirement = build_retirement(ontology, " ".join([*(f"C{index}<Grill" for index in class_indexes), "Salad<Grill"]))
    assert np.flatnonzero(retirement.find_retired([tuple(parse_edges("Tofu<Plant"))])).tolist() == [len(class_indexes)]


def test_agrees_with_hermit_after_each_accept(oracle):
    counts = Counter()
    for seed in range(40):
        ontology = parse_ontology(generate_axioms(seed, individuals=seed % 2))
        classification, baseline = classify(ontology), oracle.query_ontology(ontology)
        if not baseline or not baseline.consistent or classification.is_mostly_unsatisfiable:
            continue
        queue = np.array(list_unrefuted_edges(classification), np.int32)
        queue = queue[:, screen(classification, *queue).statuses == Status.OK]
        suggested_edges = [ontology.edge(*pair) for pair in queue.T]
        retirement, batches = Retirement(classification, *queue), []
        while len(batches) < 3 and len(open_rows := np.flatnonzero(~retirement.find_retired(batches))):
            batches.append((suggested_edges[random.Random(seed).choice(open_rows)],))
        accepted_edges = [edge for (edge,) in batches]
        retired_mask, oracle_result = (
            retirement.find_retired(batches),
            oracle.query_ontology(ontology, accepted_edges, classify=True),
        )
        old_violations = oracle.find_violations(ontology)
        assert retired_mask.tolist() == Retirement(classification, *queue).find_retired(batches).tolist()
        for edge, is_retired, status in zip(
            suggested_edges, retired_mask, classification.statuses(*queue, accepted_edges), strict=True
        ):
            if (
                oracle_result
                and not status
                and (violations := oracle.find_violations(ontology, [*accepted_edges, edge])) is not None
            ):
                is_violating = bool(violations - old_violations)
                is_entailed = bool({(edge.subject, edge.parent), (edge.parent, edge.subject)} & oracle_result.entailed)
                assert is_retired == (is_entailed or is_violating), (seed, edge)
                counts[is_entailed, is_violating] += 1
    assert min(counts[True, False], counts[False, True], counts[False, False]) > 5
