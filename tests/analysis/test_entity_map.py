import numpy as np
import pytest

from ontosub.analysis.entity_map import CorruptMapError, EntityMap, compute_entity_map
from ontosub.ontology import Entity, Ontology


def build_ontology(labels):
    return Ontology(tuple(Entity(f"e{index}", "class", label) for index, label in enumerate(labels)))


@pytest.fixture
def saved_map(tmp_path):
    ontology = build_ontology(["cup", "pan", "细胞", "mug", "wok"])
    entity_map = compute_entity_map(ontology, np.eye(5, dtype="f4"))
    entity_map.save_arrays(tmp_path / "map.npz")
    return ontology, entity_map, tmp_path / "map.npz"


def test_save_and_load_round_trip(saved_map):
    ontology, entity_map, path = saved_map
    np.testing.assert_equal(tuple(EntityMap.load_arrays(path, ontology)), tuple(entity_map))


def test_a_corrupt_file_raises_or_loads_unchanged(saved_map):
    ontology, entity_map, path = saved_map
    content = path.read_bytes()
    for offset in range(0, len(content), 7):
        path.write_bytes(content[:offset])
        with pytest.raises(CorruptMapError):
            EntityMap.load_arrays(path, ontology)
        path.write_bytes(content[:offset] + bytes([content[offset] ^ 0xFF]) + content[offset + 1 :])
        try:
            loaded_map = EntityMap.load_arrays(path, ontology)
        except CorruptMapError:
            continue
        np.testing.assert_equal(tuple(loaded_map), tuple(entity_map))


def test_another_ontologys_map_is_refused(saved_map):
    with pytest.raises(CorruptMapError, match="another ontology"):
        EntityMap.load_arrays(saved_map[2], build_ontology(["cup"]))


@pytest.mark.parametrize("size", [1, 5, 3_000])
def test_identical_vectors_give_a_valid_map(size):
    entity_map = compute_entity_map(build_ontology(["same"] * size), np.ones((size, 8), "f4"))
    assert len(np.unique(entity_map.positions, axis=0)) == size
    assert {entity_map.cluster_names[cluster] for cluster in entity_map.clusters} == {"same"}
