"""Ranking with every class as a candidate, in bounded memory."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from ontosub.embeddings.embedding import Vectors
from ontosub.embeddings.neighbors import select_top_k
from ontosub.ontology import Ids, Ontology
from ontosub.progress import Progress, ignore_progress
from ontosub.ranking.ranker import Ranking
from ontosub.threads import map_parallel

PairModel = Callable[[Vectors, Vectors], Vectors]
"""Maps subject vectors (n, dim) and parent vectors (m, dim) to scores in [0, 1] of shape (n, m)."""

_BLOCK_ROWS, _BLOCK_COLUMNS = 2048, 4096


@dataclass(frozen=True, eq=False)
class VectorRanker:
    """Scores pairs by applying `model` to their rows of `vectors`, of shape (entities, dim)."""

    ontology: Ontology
    vectors: Vectors
    model: PairModel

    def score_classes(self, subjects: Ids) -> Vectors:
        """Return scores of shape (subjects, classes) for `subjects`, with -inf for each subject and its parents."""
        with threadpool_limits(1):
            return np.hstack(
                list(map_parallel(lambda start: self._score_block(subjects, start), self._list_block_starts()))
            )

    def rank_parents(self, subjects: Ids, count: int, progress: Progress = ignore_progress) -> Ranking:
        """Return at most `count` parents for each of `subjects`."""
        batches = [subjects[row : row + _BLOCK_ROWS] for row in range(0, len(subjects), _BLOCK_ROWS)]
        starts = self._list_block_starts()

        def rank_block(block: tuple[Ids, int]) -> tuple[Ids, Vectors]:
            columns, scores = _select_top(self._score_block(*block), count)
            return columns + block[1], scores

        rankings = []
        with threadpool_limits(1):
            blocks = map_parallel(rank_block, ((batch, start) for batch in batches for start in starts))
            for batch_index, batch in enumerate(batches):
                results = []
                for block_index in range(len(starts)):
                    progress("Ranking", (batch_index + block_index / len(starts)) / len(batches))
                    results.append(next(blocks))
                candidates, scores = map(np.hstack, zip(*results, strict=True))
                indices, scores = _select_top(scores, count)
                parents = np.take_along_axis(candidates, indices, axis=1)
                pairs = Ranking(batch.repeat(indices.shape[1]), parents.ravel(), scores.ravel())
                rankings.append(pairs.select_rows(np.isfinite(pairs.scores)))
        return Ranking.concatenate(rankings)

    def _list_block_starts(self) -> range:
        return range(0, self.ontology.class_count, _BLOCK_COLUMNS)

    def _score_block(self, subjects: Ids, start: int) -> Vectors:
        end = min(start + _BLOCK_COLUMNS, self.ontology.class_count)
        scores = self.model(self.vectors[subjects], self.vectors[start:end])
        scores[self.ontology.hierarchy.parent_matrix[subjects][:, start:end].nonzero()] = -np.inf
        self_rows = np.flatnonzero((start <= subjects) & (subjects < end))
        scores[self_rows, subjects[self_rows] - start] = -np.inf
        return scores


def _select_top(scores: Vectors, count: int) -> tuple[Ids, Vectors]:
    indices, values = select_top_k(scores, min(count, scores.shape[1]))
    return indices.astype(np.int32), values


def compute_proximity(subjects: Vectors, parents: Vectors) -> Vectors:
    """Return 1 / (1 + Euclidean distance) between `subjects` (n, dim) and `parents` (m, dim), with shape (n, m)."""
    left, right = subjects.astype(np.float64), parents.astype(np.float64)
    squares = left @ (-2 * right.T)
    squares += np.square(left).sum(axis=1, keepdims=True)
    squares += np.square(right).sum(axis=1)
    return 1 / (1 + np.sqrt(squares.clip(min=0, out=squares), dtype=np.float32))
