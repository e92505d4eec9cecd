import numpy as np
import pytest
from sklearn.neighbors import NearestNeighbors

from ontosub.embeddings.neighbors import build_neighbor_graph, center_and_normalize, find_nearest_neighbors


def generate_blobs(count):
    random = np.random.default_rng(0)
    centres = random.normal(size=(60, 16))
    return center_and_normalize(
        (centres[random.integers(60, size=count)] + random.normal(size=(count, 16)) / 2).astype("f4")
    )


def test_nearest_neighbors_agree_with_scikit_learn():
    points = generate_blobs(300)
    distances, expected = NearestNeighbors(n_neighbors=5, metric="cosine").fit(points).kneighbors()
    actual, cosines = zip(*find_nearest_neighbors(points, 7, 5), strict=True)
    assert list(actual) == expected[7].tolist()
    assert cosines == pytest.approx(1 - distances[7], abs=1e-5)


@pytest.mark.parametrize("size", [1, 2, 5])
def test_an_entity_is_never_its_own_neighbour(size):
    actual = find_nearest_neighbors(center_and_normalize(np.ones((size, 3), "f4")), 0)
    assert sorted(entity for entity, _ in actual) == list(range(1, size))


@pytest.mark.parametrize(("size", "recall"), [(1_000, 0.999), (15_000, 0.97)])
def test_neighbor_graph_has_high_recall(size, recall):
    points = generate_blobs(size)
    actual, distances = build_neighbor_graph(points, 10)
    expected = NearestNeighbors(n_neighbors=11).fit(points).kneighbors(points[:500])[1][:, 1:]
    assert np.mean([len(set(a) & set(b)) / 10 for a, b in zip(actual, expected, strict=False)]) >= recall
    assert distances[3] == pytest.approx(np.linalg.norm(points[actual[3]] - points[3], axis=1), abs=1e-4)
