from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import structs

from ontosub.analysis.evaluation_ranks import RankCounts, RankMetrics


@given(st.lists(st.integers(0, 2), min_size=1, max_size=6))
def test_metrics_are_expectations_over_tie_orders(scores):
    orders = permutations(range(len(scores)))
    ranks = np.array([sorted(order, key=lambda i: -scores[i]).index(0) + 1 for order in orders])
    rank_counts = RankCounts.from_scores(np.array([scores], float), np.array([0]))
    expected = (1, (1 / ranks).mean(), *((ranks <= k).mean() for k in (1, 5, 10)))
    assert structs.astuple(rank_counts.compute_metrics()) == pytest.approx(expected)
    assert rank_counts.compute_ranks() == pytest.approx([ranks.mean()])


def test_non_candidate_target_is_a_miss():
    rank_counts = RankCounts.from_scores(np.array([[-np.inf, -np.inf], [0.1, -np.inf]]), np.array([0, 0]))
    assert rank_counts.compute_ranks() == [None, 1]
    assert rank_counts.compute_metrics() == RankMetrics(2, 0.5, 0.5, 0.5, 0.5)
    assert rank_counts.compute_metrics(np.array([False, False])) == RankMetrics(0, 0, 0, 0, 0)
