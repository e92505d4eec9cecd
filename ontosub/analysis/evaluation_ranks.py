"""Ranks, ties and ranking metrics.

A forest's scores tie often. Every metric here is its expected value when ties are broken at random.
"""

from typing import NamedTuple

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray


class RankMetrics(Struct, frozen=True):
    """MRR and Hits@k over `count` hidden edges. With no edges, every metric is zero."""

    count: int
    mrr: float
    hits_at_1: float
    hits_at_5: float
    hits_at_10: float


class RankCounts(NamedTuple):
    """For each target, how many candidates scored higher, and how many the same, itself included.

    A target that was not a candidate ties with nothing, and counts as a miss.

    >>> tie = RankCounts.from_scores(np.array([[0.9, 0.5, 0.5]]), np.array([1]))
    >>> tie.compute_ranks(), round(tie.compute_metrics().mrr, 3)  # The mean of 1/2 and 1/3.
    ([2.5], 0.417)
    """

    higher_counts: NDArray[np.int64]
    tie_counts: NDArray[np.int64]

    @classmethod
    def from_scores(cls, scores: NDArray[np.floating], targets: NDArray[np.integer]) -> RankCounts:
        """Rank column ``targets[i]`` in each row of `scores` (targets, classes). -inf marks a non-candidate."""
        target_scores = scores[np.arange(len(scores)), targets][:, None]
        return cls(
            (scores > target_scores).sum(axis=1),
            (scores == target_scores).sum(axis=1) * np.isfinite(target_scores[:, 0]),
        )

    def compute_ranks(self) -> list[float | None]:
        """Return the middle rank of each target's tie, or None for a miss."""
        return [
            higher_counts + (tie_counts + 1) / 2 if tie_counts else None
            for higher_counts, tie_counts in np.column_stack(self).tolist()
        ]

    def compute_metrics(self, rows: NDArray[np.bool_] | slice = slice(None)) -> RankMetrics:
        """Return MRR and Hits@k over the targets at `rows`."""
        higher_counts, tie_counts = self.higher_counts[rows], self.tie_counts[rows]
        harmonic = np.append(0, np.cumsum(1 / np.arange(1, (higher_counts + tie_counts).max(initial=0) + 1)))
        gains = [
            harmonic[higher_counts + tie_counts] - harmonic[higher_counts],
            *(np.clip(k - higher_counts, 0, tie_counts) for k in (1, 5, 10)),
        ]
        return RankMetrics(
            len(tie_counts),
            *(float((gain / np.maximum(tie_counts, 1)).sum()) / max(len(tie_counts), 1) for gain in gains),
        )
