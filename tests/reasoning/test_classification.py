import random
import zlib

import msgspec
import pytest

from ontosub.reasoning import Classification, ReasoningError, Status, classify
from tests.reasoning.ontologies import parse_edges, parse_id_arrays, parse_ontology

KITCHEN = parse_ontology(
    "Sub(Knife Tool) Sub(Cleaver Knife) Sub(Bread Food) Apart(Tool Food) Sub(Loaf Thing) Sub(Blade Thing) "
    "Sub(Toast Bread) Sub(Toast Snack) Is(Gift i_cake) Is(Food i_cake)"
)


def get_status_names(ontology, text, accepted=""):
    return [
        Status(status).name
        for status in classify(ontology).statuses(*parse_id_arrays(ontology, text), parse_edges(accepted))
    ]


@pytest.mark.parametrize(
    ("edge", "accepted", "status"),
    [
        ("Loaf<Bread", "", "OK"),
        ("Cleaver<Tool", "", "ENTAILED"),
        ("Tool<Tool", "", "ENTAILED"),
        ("Tool<Cleaver", "", "CYCLE"),
        ("Cleaver<Bread", "", "UNSATISFIABLE"),
        ("Snack<Knife", "", "UNSATISFIABLE"),  # through Toast
        ("Gift<Tool", "", "UNSATISFIABLE"),  # through the cake
        ("i_cake<Knife", "", "UNSATISFIABLE"),
        ("Loaf<Food", "Loaf<Bread", "ENTAILED"),
        ("i_cake<Bread", "Loaf<Bread Gift<Loaf", "ENTAILED"),
        ("Food<Loaf", "Loaf<Bread", "CYCLE"),
        ("Loaf<Knife", "Loaf<Bread", "UNSATISFIABLE"),
        ("Blade<Knife", "Loaf<Blade Loaf<Bread", "UNSATISFIABLE"),
        ("Loaf<Blade", "Blade<Knife Gift<Loaf", "UNSATISFIABLE"),
        ("Loaf<Bread", "Gone<Bread", "OK"),
    ],
)
def test_statuses_match_expected_values(edge, accepted, status):
    assert get_status_names(KITCHEN, edge, accepted) == [status]


def test_statuses_keep_no_state_between_calls():
    classification, queue = classify(KITCHEN), parse_id_arrays(KITCHEN, "Loaf<Food Loaf<Knife")
    assert classification.statuses(*queue, parse_edges("Loaf<Bread")).all()
    assert not classification.statuses(*queue).any()


def test_existing_unsatisfiable_class_is_attributed_to_no_edge():
    ontology = parse_ontology("Sub(Odd Food) Sub(Odd Gift) Sub(Odd Some(r Nothing)) Apart(Food Tool) Sub(Cup Tool)")
    assert get_status_names(ontology, "Gift<Tool Gift<Cup Cup<Odd Odd<Cup") == ["OK", "OK", "UNSATISFIABLE", "ENTAILED"]


def test_deprecated_classes_propagate_subsumption_and_disjointness():
    ontology = parse_ontology("Sub(Saw Old) Sub(Old Tool) Apart(Old Food)", deprecated=["Old"])
    assert get_status_names(ontology, "Saw<Tool Saw<Food Food<Tool") == ["ENTAILED", "UNSATISFIABLE", "OK"]


def test_an_edge_to_a_deprecated_class_can_be_replaced():
    ontology = parse_ontology(
        "Sub(Saw Old) Sub(Old Tool) Sub(Saw Item) Sub(Tool Item) Apart(Old Food)", deprecated=["Old"]
    )
    (saw_id,), (tool_id,) = parse_id_arrays(ontology, "Saw<Tool")
    assert [ontology.entities[parent].label for parent in classify(ontology).redundant(saw_id, tool_id)] == ["Item"]
    assert get_status_names(ontology, "Saw<Tool Saw<Food") == ["ENTAILED", "UNSATISFIABLE"]
    assert get_status_names(ontology.without_edges(parse_edges("Saw<Old")), "Saw<Tool Saw<Food") == ["OK", "OK"]


@pytest.mark.parametrize("individual", ["_:x", "i_old"])
def test_anonymous_and_deprecated_individuals_constrain_their_types(individual):
    ontology = parse_ontology(f"Apart(Tool Food) Is(Gift {individual}) Is(Food {individual})", deprecated=["i_old"])
    assert get_status_names(ontology, "Gift<Tool Gift<Food") == ["UNSATISFIABLE", "OK"]


@pytest.mark.parametrize("seed", range(15))
def test_admitting_a_batch_equals_accepting_one_at_a_time(seed):
    rng, classification = random.Random(seed), classify(KITCHEN)
    batch = [(rng.randrange(len(KITCHEN.entities)), rng.randrange(KITCHEN.class_count)) for _ in range(25)]
    accepted_edges, expected = parse_edges("Loaf<Bread"), []
    for subject, parent in batch:
        expected.append(classification.statuses([subject], [parent], accepted_edges)[0])
        accepted_edges += [KITCHEN.edge(subject, parent)] * (not expected[-1])
    actual = classification.admit(*zip(*batch, strict=True), parse_edges("Loaf<Bread"))
    assert (actual == Status.OK).tolist() == [status == Status.OK for status in expected]


def test_a_more_specific_parent_makes_an_old_one_redundant():
    classification = classify(KITCHEN)
    (toast,), (loaf,) = parse_id_arrays(KITCHEN, "Toast<Loaf")
    assert not len(classification.redundant(toast, loaf))
    assert [
        KITCHEN.entities[old_parent_id].label
        for old_parent_id in classification.redundant(toast, loaf, parse_edges("Loaf<Bread"))
    ] == ["Bread"]
    rows, old_parent_id = classification.redundancies(*parse_id_arrays(KITCHEN, "Loaf<Bread i_cake<Toast Toast<Bread"))
    assert (rows.tolist(), [KITCHEN.entities[parent].label for parent in old_parent_id]) == ([1], ["Food"])


def test_edge_entails_those_with_a_subsumed_subject_or_a_subsuming_parent():
    queue = parse_id_arrays(KITCHEN, "Loaf<Food Loaf<Bread Cleaver<Blade Knife<Blade Loaf<Bread")
    assert set(zip(*classify(KITCHEN).implications(*queue), strict=True)) == {(1, 0), (3, 2), (4, 0), (1, 4)}


def test_empty_input_gives_empty_results():
    for ontology in (KITCHEN, parse_ontology("")):
        classification = classify(ontology)
        results = (
            classification.statuses([], []),
            classification.admit([], []),
            *classification.implications([], []),
            *classification.redundancies([], []),
        )
        assert not any(map(len, results))


def test_classification_survives_a_round_trip(tmp_path):
    ontology = parse_ontology("Same(Cutter Some(has Edge)) Sub(Saw Some(has Edge)) Sub(Odd Some(has Nothing)) Sub(A B)")
    classification = classify(ontology)
    classification.save(tmp_path / "saved")
    loaded_classification = Classification.load(tmp_path / "saved", ontology)
    assert (loaded_classification.summary, loaded_classification.unsatisfiable.tolist()) == (
        classification.summary,
        [ontology.class_ids[parse_edges("Odd<A")[0].subject]],
    )
    assert loaded_classification.statuses(*parse_id_arrays(ontology, "Saw<Cutter")).tolist() == [Status.ENTAILED]


def test_version_1_field_names_load(tmp_path):
    stored_fields = {
        "entities": 3,
        "nodes": 3,
        "subjects": [0],
        "parents": [1],
        "disjoint": [(1, 2)],
        "unsatisfiable": [],
    }
    stored_fields |= {"deep": True, "can_clash": True, "finished": False, "summary": ["Saved."]}
    (tmp_path / "saved").write_bytes(zlib.compress(msgspec.msgpack.encode(stored_fields)))
    loaded_classification = Classification.load(tmp_path / "saved", parse_ontology("Sub(A B) Apart(B C)"))
    assert loaded_classification.statuses([0, 0], [1, 2]).tolist() == [Status.ENTAILED, Status.UNSATISFIABLE]
    assert (
        loaded_classification.data.needs_tableau,
        loaded_classification.data.is_complete,
        loaded_classification.summary,
    ) == (True, False, ("Saved.",))


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-5], lambda data: data[:20] + b"\xff" + data[21:], lambda _: b""]
)
def test_corrupt_file_is_rejected(tmp_path, damage):
    path = tmp_path / "saved"
    classify(KITCHEN).save(path)
    with pytest.raises(ReasoningError, match="another ontology"):
        Classification.load(path, parse_ontology("Sub(A B)"))
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(ReasoningError, match="cannot be read"):
        Classification.load(path, KITCHEN)
