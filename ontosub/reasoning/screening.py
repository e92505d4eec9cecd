"""Check candidate edges one by one with the tableau."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ontosub.ontology import Edge
from ontosub.progress import Progress, ignore_progress
from ontosub.reasoning.candidate_checker import CandidateChecker
from ontosub.reasoning.classification import Classification
from ontosub.reasoning.reachability import Mask
from ontosub.reasoning.status import Status
from ontosub.reasoning.tableau import Budget


class Screening(NamedTuple):
    """The result of `screen`. Both arrays have shape (edges,)."""

    statuses: NDArray[np.int8]
    undecided: Mask
    """The edges that pass the hierarchy and disjointness, but for which the tableau ran out of steps."""

    @property
    def summary(self) -> tuple[str, ...]:
        """A sentence on the undecided edges, if there are any."""
        sentence = (
            f"{self.undecided.sum():,} of {len(self.statuses):,} edges were too hard to check in full within "
            "the limit. They passed the checks by the hierarchy and by disjointness."
        )
        return (sentence,) if self.undecided.any() else ()


def screen(
    classification: Classification,
    subjects: ArrayLike,
    parents: ArrayLike,
    accepted: Iterable[Edge] = (),
    *,
    time_limit: float = 15,
    progress: Progress = ignore_progress,
) -> Screening:
    """Return the `Status` of each edge alone, on top of `accepted`, from all the axioms.

    `subjects` and `parents` are entity ids of shape (edges,). They are checked in order, so the best edges should come
    first. `time_limit`, in seconds, is converted to tableau steps, so the result does not depend on load.
    """
    accepted = list(accepted)
    subject_ids, parent_ids = np.asarray(subjects, np.int32), np.asarray(parents, np.int32)
    statuses = classification.statuses(subject_ids, parent_ids, accepted)
    is_undecided = np.zeros(len(statuses), bool)
    pending_indexes = np.flatnonzero(statuses == Status.OK).tolist()
    if not pending_indexes or not classification.data.needs_tableau:
        return Screening(statuses, is_undecided)
    edges = list(zip(subject_ids.tolist(), parent_ids.tolist(), strict=True))
    budget = Budget(time_limit, lambda spent: progress("Checking suggestions", spent))
    with classification.lock_rules() as rules:
        checker = CandidateChecker(rules, budget, edges, classification.get_id_pairs(accepted))
        for index, status in checker.find_violations(pending_indexes).items():
            statuses[index] = status
        needs_entailment_test = bool(accepted) or checker.uses_nominals or not classification.data.is_complete
        for index in np.flatnonzero(statuses == Status.OK).tolist():
            if needs_entailment_test and checker.is_entailed(index):
                statuses[index] = Status.ENTAILED
            elif needs_entailment_test and checker.is_entailed(index, reverse=True):
                statuses[index] = Status.CYCLE
            elif classification.data.can_clash and (
                checker.adds_enumeration(index) or checker.restricts_bounded_concept(index)
            ):
                statuses[index] = Status.CONFINING
    is_undecided[list(checker.undecided)] = True
    return Screening(statuses, is_undecided & (statuses == Status.OK))
