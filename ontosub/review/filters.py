"""Filters the queue, and navigates the filtered rows."""

from collections.abc import Collection

import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike, NDArray

from ontosub.ontology import Relation
from ontosub.proposals import parse_key
from ontosub.review.queue import ReviewStatus
from ontosub.review.review import Review

PAGE_SIZE = 50
"""The number of rows in one page of a list."""


class QueueFilter(Struct, frozen=True, kw_only=True):
    """Conditions that all must hold. An empty one holds for every row."""

    text: str = ""
    """Words that the subject has, or that the parent has."""
    branch: str = ""
    """The IRI of a class that the subject or the parent is, or lies under."""
    min_score: float = 0.0
    relation: Relation | None = None
    review_status: ReviewStatus | None = ReviewStatus.OPEN
    is_disputed: bool = False
    """Keeps only the proposals on which reviewers disagree."""
    pattern: str = ""
    subject_ids: list[int] | None = None


class QueueView:
    """The rows of the queue that pass `queue_filter`, by descending score. An index is a position in this view."""

    def __init__(self, review: Review, queue_filter: QueueFilter) -> None:
        self._review, self._filter = review, queue_filter
        self.queue = review.get_queue()
        self.rows = self.queue.order[self._compute_mask()[self.queue.order]]
        if pattern := queue_filter.pattern:
            suggestions = self.queue.rows.suggestions
            self.rows = self.rows[np.array([suggestions[row].pattern == pattern for row in self.rows], bool)]

    def __len__(self) -> int:
        return len(self.rows)

    def get_key_at(self, index: int) -> str | None:
        """Return the proposal key at `index`, which is clamped to the view, or None if the view is empty."""
        return self.queue.rows.keys[self.rows[min(max(index, 0), len(self) - 1)]] if len(self) else None

    def find_index(self, key: str) -> int | None:
        """Return the index of the proposal `key`, or None if it is not in the view."""
        indexes = np.flatnonzero(self.rows == self.queue.rows.get_index(key))
        return int(indexes[0]) if len(indexes) else None

    def find_nearest_index(self, key: str) -> int:
        """Return the index of the proposal `key`, or else of the first row with its subject, or else 0."""
        if (index := self.find_index(key)) is not None:
            return index
        has_subject = self.queue.rows.subjects[self.rows] == self._review.get_endpoint_ids(parse_key(key).edge)[0]
        return int(has_subject.argmax()) if len(self) else 0

    def find_available_key(self, reserved_keys: Collection[str] = (), skipped_rows: ArrayLike = ()) -> str | None:
        """Return the first key that is not in `reserved_keys`, and if possible not in `skipped_rows`.

        If every key is reserved, return the first.
        """
        rows = self.rows[np.argsort(np.isin(self.rows, skipped_rows), kind="stable")]
        return next(
            (key for row in rows if (key := self.queue.rows.keys[row]) not in reserved_keys), self.get_key_at(0)
        )

    def find_next_key(self, key: str, reserved_keys: Collection[str] = ()) -> str | None:
        """Return the key to display after a verdict on `key`, given this view from before the verdict.

        It is the best by the new scores that the reviewer has not skipped and that is not in `reserved_keys`.
        """
        skipped_count = self.find_nearest_index(key) + (self.find_index(key) is not None)
        return QueueView(self._review, self._filter).find_available_key(reserved_keys, self.rows[:skipped_count])

    def _compute_mask(self) -> NDArray[np.bool_]:
        """Return a mask of shape (rows,) for every condition but the pattern."""
        conditions, queue, ontology = self._filter, self.queue, self._review.ontology
        subjects, parents = queue.rows.subjects, queue.rows.parents
        mask = queue.scores >= conditions.min_score
        if conditions.review_status is not None:
            mask &= queue.statuses == conditions.review_status
        if conditions.is_disputed:
            disputed_rows = [row for key in queue.disagreements if (row := queue.rows.get_index(key)) is not None]
            mask &= np.isin(np.arange(len(mask)), disputed_rows)
        if conditions.relation:
            mask &= (subjects < ontology.class_count) == (conditions.relation == "subclass")
        if conditions.text.strip():
            is_match = self._review.search.match_entities(conditions.text)
            mask &= is_match[subjects] | is_match[parents]
        if conditions.branch:
            is_in_branch = self._review.get_branch_mask(conditions.branch)
            mask &= is_in_branch[subjects] | is_in_branch[parents]
        if conditions.subject_ids is not None:
            mask &= np.isin(subjects, conditions.subject_ids)
        return mask
