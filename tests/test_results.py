import msgspec
import numpy as np
import pytest

from ontosub import Edge, OntoSubError, Run, Settings, run
from tests.embeddings import synthetic

HOUSE = "https://example.org/house#"


def test_loaded_run_equals_saved_run(sample_run, tmp_path):
    sample_run.save(tmp_path)
    loaded = Run.load(tmp_path, sample_run.ontology)
    assert (loaded.suggestions, loaded.checks) == (sample_run.suggestions, sample_run.checks)
    assert loaded.parents_of(3) == sample_run.parents_of(3)
    assert loaded.place("carving fork") == sample_run.place("carving fork")


@pytest.mark.parametrize("kept_fraction", [0, 0.5, 0.999])
def test_truncated_run_raises_an_actionable_error(sample_run, tmp_path, kept_fraction):
    sample_run.save(tmp_path)
    content = (tmp_path / "run.npz").read_bytes()
    (tmp_path / "run.npz").write_bytes(content[: int(kept_fraction * len(content))])
    with pytest.raises(OntoSubError, match="Run again"):
        Run.load(tmp_path, sample_run.ontology)


def test_parents_of_and_children_of_share_one_ranking(sample_run):
    ids, edge = sample_run.ontology.class_ids, Edge(f"{HOUSE}BunkBed", f"{HOUSE}Bed")
    assert sample_run.parents_of(ids[edge.subject])[0].edge == edge
    assert edge in [suggestion.edge for suggestion in sample_run.children_of(ids[edge.parent], 3)]


def test_place_uses_label_or_definition(sample_run):
    assert sample_run.place("ginger grater")[0].edge.parent == f"{HOUSE}Grater"
    assert sample_run.place("zyx", "A lamp that clips to a book.")[0].edge.parent == f"{HOUSE}Lamp"


def test_place_works_after_a_paper_method():
    assert run(synthetic.build_food_ontology(), Settings(method="distance")).place("pear cake")[0].edge.parent == "cake"


def test_run_in_the_layout_of_version_0_1_loads_and_places_terms(sample_run, tmp_path):
    sample_run.save(tmp_path)
    with np.load(tmp_path / "run.npz") as file:
        arrays = {name.replace("pointwise_input", "glance_pair"): values for name, values in file.items()}
    record = msgspec.msgpack.decode(arrays["record"].data)
    record["suggestions"] = [fields[:6] for fields in record["suggestions"]]
    np.savez(tmp_path / "run.npz", **arrays | {"record": np.frombuffer(msgspec.msgpack.encode(record), np.uint8)})
    loaded = Run.load(tmp_path, sample_run.ontology)
    assert [(s.edge, s.reasons, s.tier) for s in loaded.suggestions] == [
        (s.edge, s.reasons, None) for s in sample_run.suggestions
    ]
    assert loaded.place("carving fork") == sample_run.place("carving fork")
