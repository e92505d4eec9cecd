"""Incrementally find the suggestions that the accepted edges entail or contradict."""

from collections.abc import Iterator, Sequence
from itertools import chain, takewhile

import numpy as np
from numpy.typing import NDArray

from ontosub.ontology import Edge, Ids
from ontosub.reasoning.candidate_checker import CandidateChecker, IdPair
from ontosub.reasoning.classification import Classification
from ontosub.reasoning.reachability import Mask
from ontosub.reasoning.status import Status
from ontosub.reasoning.tableau import Budget, Rules
from ontosub.reasoning.tableau.concepts import TOP
from ontosub.reasoning.tableau.roles import find_reachable

Batch = tuple[Edge, ...]
"""The edges that one decision accepted."""
RetiredByBatch = list[tuple[Batch, list[int]]]
"""For each batch, the queue indexes that the tableau retired after it."""

_MAX_CONCEPTS = 5_000
"""The number of concepts nearest to a new edge that are visited. More would cost as much as the check."""
_CHUNK_SIZE = 30


class Retirement:
    """Tracks a queue of edges, given best first as `subject_ids` and `parent_ids`, that passed `screen`.

    Each batch has its own step budget, on top of the earlier batches. So the result is the same whether batches arrive
    one at a time or together, and an undo restores it exactly.
    """

    def __init__(self, classification: Classification, subject_ids: Ids, parent_ids: Ids) -> None:
        self._classification, self._subject_ids, self._parent_ids = classification, subject_ids, parent_ids
        # In a small ontology each edge affects most others, and the rest of a decision is fast.
        self._time_limit = 0.1 if classification.data.entity_count < 1_000 else 0.02
        self.retired_by_batch: RetiredByBatch = []
        """A cache, which may be restored from an earlier instance with the same queue."""
        self._last_result: tuple[Sequence[Batch], Mask] = [], np.zeros(len(subject_ids), bool)

    def find_retired(self, batches: Sequence[Batch]) -> Mask:
        """Return whether `batches` entail each edge, or make it cyclic or contradictory. Shape: (edges,)."""
        if batches != self._last_result[0]:
            statuses = self._classification.statuses(self._subject_ids, self._parent_ids, chain(*batches))
            is_retired = statuses != Status.OK
            if self._classification.data.needs_tableau:
                is_retired |= self._retire_with_tableau(batches)
            self._last_result = list(batches), is_retired
        return self._last_result[1]

    def _retire_with_tableau(self, batches: Sequence[Batch]) -> Mask:
        common_prefix = takewhile(lambda pair: pair[0][0] == pair[1], zip(self.retired_by_batch, batches, strict=False))
        self.retired_by_batch = [entry for entry, _ in common_prefix]
        cached_rows = [row for _, rows in self.retired_by_batch for row in rows]
        is_retired = np.isin(np.arange(len(self._subject_ids)), cached_rows)
        accepted_pairs = self._classification.get_id_pairs(chain(*batches[: len(self.retired_by_batch)]))
        for batch in batches[len(self.retired_by_batch) :]:
            accepted_pairs += (new_pairs := self._classification.get_id_pairs(batch))
            with self._classification.lock_rules() as rules:
                open_rows = np.flatnonzero(~is_retired)
                rows = [int(row) for row in self._iter_retired_rows(rules, new_pairs, accepted_pairs, open_rows)]
            self.retired_by_batch.append((batch, rows))
            is_retired[rows] = True
        return is_retired

    def _iter_retired_rows(
        self, rules: Rules, new_pairs: list[IdPair], accepted_pairs: list[IdPair], rows: NDArray[np.intp]
    ) -> Iterator[int]:
        edges = list(zip(self._subject_ids[rows].tolist(), self._parent_ids[rows].tolist(), strict=True))
        checker = CandidateChecker(rules, Budget(self._time_limit), edges, accepted_pairs)
        # A new edge fires only in models of `changed`. A suggestion can fire in them too, or introduce one.
        new_subjects = [rules.entities[subject] for subject, _ in new_pairs]
        affected_concepts = find_reachable(new_subjects, checker.sources, max_count=_MAX_CONCEPTS)
        affected_names = [concept for concept in affected_concepts if concept in rules.names]
        changed = rules.names.keys() if TOP in affected_concepts else set(affected_names)
        reachable_concepts = set(find_reachable([TOP, *affected_names], checker.targets, max_count=_MAX_CONCEPTS))
        subject_concepts, parent_concepts = ([rules.entities[edge[end]] for edge in edges] for end in (0, 1))
        direct_indexes, indirect_indexes, accepted = [], [], set(accepted_pairs)
        for index, (subject, parent) in enumerate(zip(subject_concepts, parent_concepts, strict=True)):
            if subject in changed or parent in changed:
                direct_indexes.append(index)
            elif subject in reachable_concepts:
                indirect_indexes.append(index)
        indexes = [index for index in direct_indexes + indirect_indexes if edges[index] not in accepted]
        while indexes and checker.has_remaining_steps:
            chunk, indexes = indexes[:_CHUNK_SIZE], indexes[_CHUNK_SIZE:]
            scoped: list[int] = []
            unscoped: list[int] = []
            for index in chunk:
                has_subject, has_parent = subject_concepts[index] in changed, parent_concepts[index] in changed
                is_entailed = has_subject and checker.is_entailed(index)
                if is_entailed or (has_parent and checker.is_entailed(index, reverse=True)):
                    yield rows[index]
                else:
                    (unscoped if has_parent else scoped).append(index)
            yield from rows[[*checker.find_violations(scoped, affected_names), *checker.find_violations(unscoped)]]
