"""The interface of every ranker."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from ontosub.ontology import Ids
from ontosub.progress import Progress, ignore_progress


class Ranking(NamedTuple):
    """Scored pairs of shape (pairs,), grouped by subject, in descending order within each. Scores lie in [0, 1]."""

    subjects: Ids
    parents: Ids
    scores: NDArray[np.float32]

    @classmethod
    def concatenate(cls, rankings: Iterable[Ranking]) -> Ranking:
        """Concatenate any number of `rankings`."""
        empty = cls(np.zeros(0, np.int32), np.zeros(0, np.int32), np.zeros(0, np.float32))
        return cls(*map(np.concatenate, zip(empty, *rankings, strict=True)))

    def select_rows(self, rows: NDArray | slice) -> Ranking:
        """Return the pairs at `rows`: a mask, an index array or a slice."""
        return Ranking(self.subjects[rows], self.parents[rows], self.scores[rows])

    def iter_rows(self) -> Iterator[tuple[int, int, float]]:
        """Yield each subject, parent and score."""
        return zip(self.subjects.tolist(), self.parents.tolist(), self.scores.tolist(), strict=True)

    def compute_ranks(self) -> NDArray[np.intp]:
        """Return the zero-based rank of each pair within its subject."""
        rows = np.arange(len(self.subjects))
        return rows - np.maximum.accumulate(rows * (np.diff(self.subjects, prepend=-1) != 0))

    def truncate_lists(self, count: int) -> Ranking:
        """Keep the first `count` pairs of each subject."""
        return self.select_rows(self.compute_ranks() < count)

    def sort_by_subject(self) -> Ranking:
        """Sort by subject, then by descending score."""
        return self.select_rows(np.lexsort((-self.scores, self.subjects)))

    def sort_by_score(self) -> Ranking:
        """Sort by descending score across subjects."""
        return self.select_rows(np.argsort(-self.scores, kind="stable"))


class Ranker(Protocol):
    """A trained model of one ontology. The subject itself and its asserted parents are never candidates."""

    def rank_parents(self, subjects: Ids, count: int, progress: Progress = ignore_progress) -> Ranking:
        """Return at most `count` parents for each of `subjects`."""

    def score_classes(self, subjects: Ids) -> NDArray[np.float32]:
        """Return scores of shape (subjects, classes) for `subjects`, with -inf for a class that is not a candidate."""
