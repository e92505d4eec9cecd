import numpy as np
import pytest
from sklearn.manifold import trustworthiness
from sklearn.neighbors import NearestNeighbors

from ontosub.analysis.tsne import compute_layout


def make_blobs(count):
    rng = np.random.default_rng(0)
    groups = rng.integers(12, size=count)
    return (3 * rng.normal(size=(12, 20))[groups] + rng.normal(size=(count, 20))).astype("f4"), groups


@pytest.mark.parametrize("size", [400, 8_100])
def test_layout_preserves_neighborhoods(size):
    vectors, groups = make_blobs(size)
    layout = compute_layout(vectors)
    nearest_ids = NearestNeighbors(n_neighbors=1).fit(layout).kneighbors()[1][:, 0]
    assert np.mean(groups[nearest_ids] == groups) > 0.99
    assert trustworthiness(vectors[:400], layout[:400]) > 0.96


@pytest.mark.parametrize("dim", [1, 2, 50])
@pytest.mark.parametrize("size", [0, 1, 2, 5, 8, 9, 41])
def test_tiny_embeddings_get_distinct_finite_positions(size, dim):
    layout = compute_layout(np.random.default_rng(0).normal(size=(size, dim)).astype("f4"))
    assert layout.shape == (size, 2)
    assert np.all(np.abs(layout) < 1.1)
    assert len(np.unique(layout, axis=0)) == size


def test_duplicate_vectors_get_close_but_distinct_positions():
    vectors, _ = make_blobs(100)
    layout = compute_layout(np.concatenate([np.tile(vectors[0], (5_000, 1)), vectors]))
    assert len(np.unique(layout, axis=0)) == len(layout)
    assert np.ptp(layout[:5_001], axis=0).max() <= 0.101
    assert np.ptp(layout[5_001:], axis=0).max() > 1


def test_layout_is_deterministic_for_a_seed():
    vectors, _ = make_blobs(100)
    assert np.array_equal(compute_layout(vectors, seed=3), compute_layout(vectors, seed=3))


def test_progress_can_cancel_the_layout():
    def raise_on_layout(stage, fraction):
        if stage == "Laying out the map":
            raise InterruptedError

    with pytest.raises(InterruptedError):
        compute_layout(make_blobs(100)[0], progress=raise_on_layout)
