import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontosub.embeddings.walks import PADDING, Graph


def build_graph(triples, weights=None):
    return Graph(10, np.array(triples, np.int64).reshape(-1, 3), np.array(weights or [1.0] * len(triples)))


@given(st.lists(st.tuples(st.integers(0, 6), st.integers(7, 9), st.integers(0, 6)), max_size=15), st.booleans())
def test_walks_follow_edges_until_a_sink(triples, is_biased):
    walks = build_graph(triples).sample_walks(
        np.arange(7), 4, np.random.default_rng(0), *((4, 0.5) if is_biased else ())
    )
    for start, walk in enumerate(walks.tolist()):
        steps = [token for token in walk if token != PADDING]
        assert steps[0] == start
        assert all(tuple(steps[i : i + 3]) in triples for i in range(0, len(steps) - 1, 2))
        assert len(steps) == 9 or all(subject != steps[-1] for subject, _, _ in triples)


def test_edges_are_taken_in_proportion_to_their_weight():
    weighted_graph = build_graph([(0, 9, 1), (0, 9, 2), (0, 9, 3)], [3.0, 0.0, 1.0])
    targets = weighted_graph.sample_walks(np.zeros(20_000, int), 1, np.random.default_rng(0))[:, 2]
    assert np.bincount(targets) / len(targets) == pytest.approx([0, 0.75, 0, 0.25], abs=0.01)


def test_a_biased_step_has_the_distribution_of_node2vec():
    # After 0 -> 1, the distance from node 0 is 0 for itself, 1 for node 2, and 2 for node 3.
    triangle = build_graph([(0, 9, 1), (0, 9, 2), (1, 9, 0), (1, 9, 2), (1, 9, 3)])
    walks = triangle.sample_walks(np.zeros(40_000, int), 2, np.random.default_rng(0), p=2, q=0.25)
    targets = walks[walks[:, 2] == 1, 4]
    assert np.bincount(targets) / len(targets) == pytest.approx(np.array([0.5, 0, 1, 4]) / 5.5, abs=0.01)


def test_each_round_of_labels_covers_one_more_hop():
    names, first_round, second_round = build_graph(
        [(0, 9, 2), (1, 9, 3), (2, 9, 4), (3, 9, 4), (5, 8, 4)]
    ).compute_subtree_labels(2)
    assert names.tolist() == list(range(10))
    assert first_round[2] == first_round[3] != first_round[5]
    assert first_round[0] != first_round[1]
    assert second_round[0] == second_round[1]
    assert set(first_round).isdisjoint({*names, *second_round})
