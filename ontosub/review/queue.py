"""A snapshot of the review queue: the suggestions, with their scores and statuses after the verdicts so far."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from ontosub.ontology import Edge, Ids, Ontology
from ontosub.proposals import MissingParent
from ontosub.review.actions import Decision
from ontosub.suggestion import Suggestion


class ReviewStatus(IntEnum):
    """The status of a proposal in the review."""

    OPEN = 0
    ACCEPTED = 1
    REJECTED = 2
    UNSURE = 3
    DONE = 4
    """Accepted, and the latest release has it."""
    RETIRED = 5
    """Not decided, and accepted edges entail or contradict it, or its subject is marked as a root."""

    @property
    def label(self) -> str:
        """The display name, which for a verdict is the verdict."""
        return self.name.lower()


def index_suggestions(suggestions: Iterable[Suggestion]) -> dict[str, Suggestion]:
    """Return `suggestions` by the key of their proposal, in order."""
    return {s.proposal_key or MissingParent(s.edge).key: s for s in suggestions}


class SuggestionTable:
    """The rows of `base` and then `suggestions`, by proposal key. Arrays hold entity ids, with shape (rows,)."""

    def __init__(
        self, ontology: Ontology, suggestions: Mapping[str, Suggestion], base: SuggestionTable | None = None
    ) -> None:
        ids = np.array([ontology.get_endpoint_ids(s.edge) for s in suggestions.values()], np.int32).reshape(-1, 2)
        self._base = base
        self._indexes = {key: index for index, key in enumerate(suggestions, len(base.keys) if base else 0)}
        self.keys: list[str] = [*(base.keys if base else ()), *suggestions]
        self.suggestions: list[Suggestion] = [*(base.suggestions if base else ()), *suggestions.values()]
        self.subjects: Ids = np.append(base.subjects, ids[:, 0]) if base else ids[:, 0]
        self.parents: Ids = np.append(base.parents, ids[:, 1]) if base else ids[:, 1]

    def get_index(self, key: str) -> int | None:
        """Return the row index of the proposal `key`, or None if it has no row."""
        return self._indexes.get(key, self._base.get_index(key) if self._base else None)

    def select_rows(self, indexes: Iterable[int]) -> dict[str, Suggestion]:
        """Return the suggestions at `indexes` by proposal key."""
        return {self.keys[index]: self.suggestions[index] for index in indexes}


class StatusCounts(Struct, frozen=True):
    """The number of rows with each status."""

    counts: dict[ReviewStatus, int]

    @property
    def total(self) -> int:
        """The number of rows."""
        return sum(self.counts.values())

    @property
    def reviewed_count(self) -> int:
        """The number of rows that are not open."""
        return self.total - self.counts[ReviewStatus.OPEN]

    @property
    def acceptance_rate(self) -> float | None:
        """The fraction of accepts among accepts and rejects, or None if there are neither."""
        accepted_count = self.counts[ReviewStatus.ACCEPTED] + self.counts[ReviewStatus.DONE]
        decided_count = accepted_count + self.counts[ReviewStatus.REJECTED]
        return accepted_count / decided_count if decided_count else None


class PatternGroup(Struct, frozen=True):
    """The indexes of the open rows that share `pattern`, and the verdict counts of its other rows."""

    pattern: str
    rows: list[int]
    accepted_count: int
    rejected_count: int


@dataclass(frozen=True, eq=False)
class Queue:
    """The run's suggestions, then the other proposals that have a verdict. Arrays have shape (rows,)."""

    rows: SuggestionTable
    scores: NDArray[np.float32]
    """Updated from the verdicts. Zero for a proposal that the run did not suggest."""
    statuses: NDArray[np.int8]
    decisions: Mapping[str, Decision]
    """The latest verdict by proposal key, also where the release lacks a term."""
    accepted_edges: tuple[Edge, ...]
    """The accepted is-a edges that the release does not entail, in the order of their verdicts."""
    comments: Mapping[str, Sequence[Decision]]
    disagreements: Mapping[str, Sequence[Decision]]
    """As in `ReviewState`, like `comments`."""
    root_iris: frozenset[str]

    @cached_property
    def order(self) -> NDArray[np.intp]:
        """The row indexes by descending score."""
        return np.argsort(-self.scores, kind="stable")

    @cached_property
    def status_counts(self) -> StatusCounts:
        """The histogram of `statuses`."""
        counts = np.bincount(self.statuses, minlength=len(ReviewStatus)).tolist()
        return StatusCounts(dict(zip(ReviewStatus, counts, strict=True)))

    def get_status(self, key: str) -> ReviewStatus:
        """Return the status of the proposal `key`. One without a row is open."""
        index = self.rows.get_index(key)
        return ReviewStatus.OPEN if index is None else ReviewStatus(self.statuses[index])

    def group_by_pattern(self, indexes: NDArray[np.intp]) -> list[PatternGroup]:
        """Return the groups of two or more open rows among `indexes`, by descending total score."""
        suggestions = self.rows.suggestions
        members: dict[str, list[int]] = {}
        for index in indexes[self.statuses[indexes] == ReviewStatus.OPEN].tolist():
            # The weak rows of a version 1 run share a parent by chance, so "Accept all" must not cover them.
            if not suggestions[index].weak:
                members.setdefault(suggestions[index].pattern, []).append(index)
        verdict_counts = Counter(
            (suggestions[index].pattern, decision.verdict)
            for key, decision in self.decisions.items()
            if (index := self.rows.get_index(key)) is not None
        )
        groups = [
            PatternGroup(pattern, rows, verdict_counts[pattern, "accepted"], verdict_counts[pattern, "rejected"])
            for pattern, rows in members.items()
            if pattern and len(rows) > 1
        ]
        return sorted(groups, key=lambda group: -float(self.scores[group.rows].sum()))
