"""The review of one finished run: its queue, and the actions that change it."""

import threading
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import compress, groupby
from typing import TYPE_CHECKING, Protocol

import numpy as np
from msgspec import Struct, structs
from numpy.typing import NDArray

from ontosub.errors import OntoSubError
from ontosub.ontology import Edge
from ontosub.proposals import MissingParent, parse_key
from ontosub.reasoning import RetiredByBatch, Retirement, Status
from ontosub.review.actions import (
    ANONYMOUS,
    Action,
    ActionContext,
    Decision,
    ReviewState,
    RootMark,
    find_conflicting_action,
    get_verdict_keys,
    replay_actions,
    select_active_actions,
    select_added_edges,
)
from ontosub.review.checks import EdgeChecker, describe_missing_term
from ontosub.review.queue import Queue, ReviewStatus, SuggestionTable, index_suggestions
from ontosub.review.releases import Release
from ontosub.review.reservations import Reservations
from ontosub.review.search import EntitySearch
from ontosub.suggestion import Suggestion

if TYPE_CHECKING:
    from ontosub.results import Run


class ReviewStore(Protocol):
    """The persistent state of one review."""

    def list_actions(self, after_id: int) -> list[Action]:
        """Return the actions whose id is greater than `after_id`, oldest first."""

    def append_action(self, action: Action, expected_revision: int) -> bool:
        """Append `action` and return True, unless the id of the latest action differs from `expected_revision`."""

    def load_retirements(self) -> RetiredByBatch | None:
        """Return the cached retirements, or None if the cache is missing or damaged."""

    def save_retirements(self, retirements: RetiredByBatch) -> None:
        """Cache `retirements`, if the disk allows."""


class RefusedActionError(OntoSubError):
    """An action failed validation, and nothing was recorded."""


class StaleActionError(RefusedActionError):
    """The target of an action changed after the revision that its author saw."""


class BatchResult(Struct, frozen=True):
    """The result of `Review.record_decisions`."""

    recorded: list[Decision]
    refused: dict[str, str]
    """The reason for each accept that was not recorded, by proposal key."""


class Review:
    """Shared by every tab that has the project open. It follows the history on disk, whoever writes to it.

    Each method that takes an `ActionContext` records one action under that author, or raises
    `RefusedActionError` and records nothing.
    """

    def __init__(self, run: Run, store: ReviewStore, replacements: Mapping[str, Collection[str]]) -> None:
        self.run, self.ontology, self._store = run, run.ontology, store
        self.release = Release(run.ontology, replacements)
        self.reservations = Reservations()
        self._run_rows = SuggestionTable(run.ontology, index_suggestions(run.suggestions))
        suggested_edges = select_added_edges(self._run_rows.keys)
        self._edge_rows = np.array(list(map(self._run_rows.get_index, suggested_edges.values())), np.intp)
        self._checker = EdgeChecker(run.classification, suggested_edges)
        self._actions: list[Action] = []
        self._queue: Queue | None = None
        subject_ids, parent_ids = self._run_rows.subjects[self._edge_rows], self._run_rows.parents[self._edge_rows]
        self._retirement = Retirement(run.classification, subject_ids, parent_ids)
        if retirements := store.load_retirements():
            self._retirement.retired_by_batch = retirements
        self._lock = threading.RLock()
        self.get_branch_mask = lru_cache(maxsize=8)(self._compute_branch_mask)

    @cached_property
    def search(self) -> EntitySearch:
        """The search over this ontology's entities."""
        return EntitySearch(self.ontology)

    def list_actions(self) -> list[Action]:
        """Return the project's whole history in the terms of this release, oldest first."""
        with self._lock:
            if new_actions := self._store.list_actions(self._actions[-1].id if self._actions else 0):
                self._actions, self._queue = [*self._actions, *map(self.release.map_action, new_actions)], None
            return self._actions

    def get_revision(self) -> int:
        """Return the id of the project's latest action, or 0 if it has none."""
        actions = self.list_actions()
        return actions[-1].id if actions else 0

    def get_queue(self) -> Queue:
        """Return the current queue. It is recomputed only after a new action."""
        with self._lock:
            actions = self.list_actions()
            if self._queue is None:
                self._queue = self._build_queue(replay_actions(actions))
            return self._queue

    def record_decision(
        self, decision: Decision, context: ActionContext = ANONYMOUS, *, related_decisions: Sequence[Decision] = ()
    ) -> None:
        """Record `decision` together with the decisions in `related_decisions`."""
        if not (decision.verdict or decision.comment.strip()):
            raise RefusedActionError("The comment is empty, so nothing was recorded.")
        decisions = (*related_decisions, decision)

        def build_action() -> Action:
            if refusals := self.find_refusals(decisions):
                raise RefusedActionError(next(iter(refusals.values())))
            return Action(decisions=decisions)

        self._commit_action(context, get_verdict_keys(decisions), build_action)

    def record_decisions(self, decisions: Sequence[Decision], context: ActionContext = ANONYMOUS) -> BatchResult:
        """Record `decisions` as one action, without the accepts that `find_refusals` reports."""
        refusals: dict[str, str] = {}

        def build_action() -> Action:
            nonlocal refusals
            refusals = self.find_refusals(decisions)
            return Action(decisions=tuple(d for d in decisions if d.verdict != "accepted" or d.key not in refusals))

        action = self._commit_action(context, get_verdict_keys(decisions), build_action)
        return BatchResult(list(action.decisions), refusals)

    def reverse_edge(self, edge: Edge, context: ActionContext = ANONYMOUS) -> Edge:
        """Reject `edge`, accept its opposite, and return that."""
        if edge.relation == "type":
            raise RefusedActionError("A class cannot be placed under an individual.")
        opposite_edge = Edge(edge.parent, edge.subject)
        self.record_decision(
            Decision(MissingParent(opposite_edge).key, "accepted"),
            context,
            related_decisions=[Decision(MissingParent(edge).key, "rejected", "reversed")],
        )
        return opposite_edge

    def choose_parent(self, edge: Edge, parent: str, context: ActionContext = ANONYMOUS) -> Edge:
        """Accept `parent` for the subject of `edge`. `edge` is rejected, unless the accepted edge implies it."""
        chosen_edge = Edge(edge.subject, parent, edge.relation)
        is_implied = parent == edge.parent or self.check_edge(Edge(parent, edge.parent)) == Status.ENTAILED
        self._check_revision(context, {MissingParent(edge).key})
        if is_implied and (chosen_edge == edge or edge not in self.get_queue().accepted_edges):
            self.record_decision(Decision(MissingParent(chosen_edge).key, "accepted"), context)
        else:
            self.record_decision(
                Decision(MissingParent(chosen_edge).key, "accepted"),
                context,
                related_decisions=[Decision(MissingParent(edge).key, "rejected", "other parent")],
            )
        return chosen_edge

    def set_root(self, iri: str, context: ActionContext = ANONYMOUS, *, is_root: bool = True) -> None:
        """Mark the class `iri` as an intended top class, which retires its suggestions, or remove that mark."""

        def build_action() -> Action:
            if is_root:
                self._check_roots({iri}, self.get_queue().accepted_edges)
            return Action(root_marks=(RootMark(iri, is_root),))

        self._commit_action(context, {iri}, build_action)

    def get_undoable_action(self, context: ActionContext = ANONYMOUS) -> Action | None:
        """Return the latest active action of the author in `context`."""
        return next(filter(context.is_author_of, reversed(select_active_actions(self.list_actions()))), None)

    def undo_action(self, action: Action, context: ActionContext = ANONYMOUS) -> None:
        """Undo `action`, which must still be the result of `get_undoable_action`."""

        def build_action() -> Action:
            if action != self.get_undoable_action(context):
                raise StaleActionError("Your last action is no longer the one that was shown, so nothing was undone.")
            queue, restored_state = self.get_queue(), replay_actions([*self.list_actions(), Action(undoes=action.id)])
            accepted_keys = {key for key, decision in restored_state.verdicts.items() if decision.verdict == "accepted"}
            self._check_roots(restored_state.root_iris - queue.root_iris, select_added_edges(accepted_keys))
            self._check_roots(
                restored_state.root_iris, select_added_edges(get_verdict_keys(action.decisions) & accepted_keys)
            )
            return Action(undoes=action.id)

        self._commit_action(context, set(), build_action)

    def find_refusals(self, decisions: Sequence[Decision]) -> dict[str, str]:
        """Return the reason for each accept in `decisions` that would be refused, by proposal key."""
        edge_keys = select_added_edges(decision.key for decision in decisions if decision.verdict == "accepted")
        accepted_edges = self._get_accepted_except(select_added_edges(get_verdict_keys(decisions)))
        refusals = self._checker.find_refusals(list(edge_keys), accepted_edges, self.get_queue().root_iris)
        return {edge_keys[edge]: reason for edge, reason in refusals.items()}

    def check_edge(self, edge: Edge) -> Status:
        """Check `edge` against the ontology and the other accepted edges."""
        self.get_endpoint_ids(edge)
        return self._checker.get_statuses((edge,), self._get_accepted_except({edge}))[0]

    def find_redundant_parents(self, edge: Edge) -> tuple[str, ...]:
        """Return the IRIs of the subject's asserted parents that `edge` makes redundant."""
        ids = self.run.classification.redundant(*self.get_endpoint_ids(edge), self._get_accepted_except({edge}))
        return tuple(self.ontology.entities[parent_id].iri for parent_id in ids.tolist())

    def get_obsolete_parents(self, edge: Edge) -> tuple[str, ...]:
        """Return the IRIs of the deprecated classes that are asserted parents of the subject of `edge`."""
        return tuple(self.release.obsolete_parents.get(edge.subject, ()))

    def get_endpoint_ids(self, edge: Edge) -> tuple[int, int]:
        """Return the ids of the subject and the parent of `edge`."""
        if ids := self.ontology.get_endpoint_ids(edge):
            return ids
        raise RefusedActionError(describe_missing_term(self.ontology, edge))

    def _commit_action(self, context: ActionContext, keys: Iterable[str], build_action: Callable[[], Action]) -> Action:
        """Check `keys` for staleness, then validate and append the action, with optimistic concurrency control.

        If another process appends an action between the validation and the write, both are repeated.
        """
        with self._lock:
            while True:
                revision = self.get_revision()
                self._check_revision(context, keys)
                action = structs.replace(build_action(), reviewer=context.reviewer, client_id=context.client_id)
                is_empty = not (action.decisions or action.root_marks or action.undoes)
                if is_empty or self._store.append_action(action, revision):
                    return action

    def _check_revision(self, context: ActionContext, keys: Iterable[str]) -> None:
        if context.revision is None:
            return
        if action := find_conflicting_action(self.list_actions(), context.revision, set(keys)):
            if context.is_author_of(action):
                raise StaleActionError("Not recorded: you had just decided this, and the page had not caught up.")
            author = action.reviewer or "Another reviewer"
            raise StaleActionError(f"Not recorded: {author} has just decided this. Read their verdict first.")

    def _check_roots(self, root_iris: set[str], accepted_edges: Iterable[Edge]) -> None:
        """Raise `RefusedActionError` if one of `accepted_edges` gives a parent to one of `root_iris`."""
        for edge in accepted_edges:
            if edge.relation == "subclass" and edge.subject in root_iris and self.ontology.get_endpoint_ids(edge):
                subject, parent = (self.ontology.entities[i].label for i in self.get_endpoint_ids(edge))
                raise RefusedActionError(f"“{subject}” cannot both be a root and have the accepted parent “{parent}”.")

    def _compute_branch_mask(self, iri: str) -> NDArray[np.bool_]:
        """Return a mask over entity ids that is true for the class `iri` and its descendants."""
        mask = np.zeros(len(self.ontology.entities), bool)
        if (class_id := self.ontology.class_ids.get(iri)) is not None:
            mask[[class_id, *self.run.classification.hierarchy.get_descendants(class_id)]] = True
        return mask

    def _get_accepted_except(self, edges: Collection[Edge]) -> tuple[Edge, ...]:
        return tuple(edge for edge in self.get_queue().accepted_edges if edge not in edges)

    def _build_queue(self, state: ReviewState) -> Queue:
        run_rows = self._run_rows
        verdicts = {k: d.verdict for k, d in state.verdicts.items() if self.ontology.get_endpoint_ids(d.proposal.edge)}
        excluded_keys = (MissingParent(edge).key for edge in self.ontology.excluded_edges)
        verdicts |= {k: "rejected" for k in excluded_keys if k in verdicts or run_rows.get_index(k) is not None}
        extra_rows = {k: Suggestion(parse_key(k).edge, 0.0) for k in verdicts if run_rows.get_index(k) is None}
        rows = SuggestionTable(self.ontology, extra_rows, run_rows)

        # Entailment, retirement and feedback apply only to the proposals that add an is-a edge.
        edge_keys = select_added_edges(key for key, verdict in verdicts.items() if verdict == "accepted")
        entailed_keys = {edge_keys.pop(edge) for edge in self._find_entailed(edge_keys)}
        batches = [tuple(edges) for _, edges in groupby(edge_keys, lambda edge: state.action_ids[edge_keys[edge]])]
        root_ids = [self.ontology.class_ids.get(iri, -1) for iri in state.root_iris]
        statuses = np.full(len(rows.keys), ReviewStatus.OPEN, np.int8)
        statuses[self._edge_rows[self._find_retired(batches)]] = ReviewStatus.RETIRED
        statuses[np.isin(rows.subjects, root_ids)] = ReviewStatus.RETIRED
        for key, verdict in verdicts.items():
            row = rows.get_index(key)
            if key in entailed_keys and not self._has_pending_removal(state.verdicts[key]):
                statuses[row] = ReviewStatus.DONE
            elif verdict and (verdict != "unsure" or statuses[row] == ReviewStatus.OPEN):
                statuses[row] = ReviewStatus[verdict.upper()]

        labels = {
            e: verdicts[k] == "accepted" for e, k in select_added_edges(verdicts).items() if verdicts[k] != "unsure"
        }
        scores = np.append(self.run.rescore(labels), np.zeros(len(extra_rows))).astype(np.float32)
        accepted_edges, root_iris = tuple(edge_keys), frozenset(state.root_iris)
        return Queue(
            rows, scores, statuses, state.verdicts, accepted_edges, state.comments, state.disagreements, root_iris
        )

    def _has_pending_removal(self, decision: Decision) -> bool:
        """Return whether this release still asserts a parent that `decision` replaces."""
        return any(
            self.release.is_asserted(structs.replace(decision.proposal.edge, parent=iri)) for iri in decision.replaces
        )

    def _find_retired(self, batches: list[tuple[Edge, ...]]) -> NDArray[np.bool_]:
        """Return a mask of the suggestions that `batches` retire. Its cache on disk is optional."""
        cached_retirements = self._retirement.retired_by_batch
        is_retired = self._retirement.find_retired(batches)
        if self._retirement.retired_by_batch != cached_retirements:
            self._store.save_retirements(self._retirement.retired_by_batch)
        return is_retired

    def _find_entailed(self, edges: Collection[Edge]) -> set[Edge]:
        subject_ids, parent_ids = np.array(list(map(self.get_endpoint_ids, edges)), np.int32).reshape(-1, 2).T
        return set(compress(edges, self.run.classification.statuses(subject_ids, parent_ids) == Status.ENTAILED))
