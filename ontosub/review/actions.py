"""The actions of reviewers, and the review state that results from replaying them."""

from collections.abc import Iterable, Sequence
from datetime import date, datetime
from typing import Literal

from msgspec import Struct, field

from ontosub.ontology import Edge
from ontosub.proposals import MissingParent, Proposal, parse_key

Verdict = Literal["accepted", "rejected", "unsure"]
REJECTION_REASONS = ("sibling", "duplicate", "part of", "too general")


class Decision(Struct, frozen=True, omit_defaults=True):
    """A verdict on a proposal, a comment on it, or both."""

    key: str
    """The key of the proposal."""
    verdict: Verdict | None = None
    reason: str = ""
    replaces: tuple[str, ...] = ()
    """The IRIs of the parents to remove when the edge is added."""
    comment: str = ""
    contributor: str = ""
    """A name or an ORCID. Defaults to the reviewer who records the decision."""
    at: str = ""
    """An ISO 8601 date or time. Defaults to the time of recording."""

    @property
    def proposal(self) -> Proposal:
        """The proposal that `key` identifies."""
        return parse_key(self.key)

    @property
    def date(self) -> date:
        """The date of `at` in the server's time zone."""
        return datetime.fromisoformat(self.at).astimezone().date() if "T" in self.at else date.fromisoformat(self.at)


class RootMark(Struct, frozen=True):
    """Marks the class `iri` as an intended top class, or removes that mark."""

    iri: str
    is_root: bool = True


class Action(Struct, frozen=True):
    """One entry of the history, and the unit of undo: decisions, root marks, or the undo of another action."""

    id: int = 0
    reviewer: str = ""
    at: str = ""
    decisions: tuple[Decision, ...] = ()
    undoes: int | None = None
    client_id: str = ""
    """The id of the browser that sent the action. It identifies a reviewer who has entered no name."""
    root_marks: tuple[RootMark, ...] = ()


class ActionContext(Struct, frozen=True):
    """The author of a requested action, and the state that they saw when they requested it."""

    reviewer: str = ""
    client_id: str = ""
    revision: int | None = None
    """The id of the project's latest action at that time, or 0. None skips the check for stale actions."""

    def is_author_of(self, action: Action) -> bool:
        """Return whether `action` has this reviewer's name, or has no name and came from this browser.

        Unnamed actions of schema version 1 have no `client_id`, and belong to any unnamed reviewer.
        """
        if action.reviewer or not action.client_id:
            return action.reviewer == self.reviewer
        return action.client_id == self.client_id


ANONYMOUS = ActionContext()


class ReviewState(Struct):
    """The result of applying the active actions in order."""

    verdicts: dict[str, Decision] = field(default_factory=dict)
    """The latest verdict on each proposal key, oldest first."""
    action_ids: dict[str, int] = field(default_factory=dict)
    """The id of the action that recorded each item of `verdicts`."""
    comments: dict[str, list[Decision]] = field(default_factory=dict)
    """The decisions on each proposal key that have a comment, oldest first."""
    disagreements: dict[str, list[Decision]] = field(default_factory=dict)
    """The latest accepts and rejects of other contributors that differ from the item of `verdicts`."""
    root_iris: set[str] = field(default_factory=set)


def select_active_actions(actions: Sequence[Action]) -> list[Action]:
    """Return the `actions` that are not undos and have not been undone."""
    undone_ids = {action.undoes for action in actions}
    return [action for action in actions if (action.decisions or action.root_marks) and action.id not in undone_ids]


def replay_actions(actions: Sequence[Action]) -> ReviewState:
    """Compute the review state from a project's whole history.

    >>> key = MissingParent(Edge("tea", "drink")).key
    >>> decisions = Decision(key, "accepted", contributor="A"), Decision(key, "rejected", contributor="B")
    >>> state = replay_actions([Action(1, decisions=decisions)])
    >>> state.verdicts[key].verdict, [decision.contributor for decision in state.disagreements[key]]
    ('rejected', ['A'])
    """
    state = ReviewState()
    verdicts_by_author: dict[str, dict[str, Decision]] = {}
    for action in select_active_actions(actions):
        for mark in action.root_marks:
            (state.root_iris.add if mark.is_root else state.root_iris.discard)(mark.iri)
        for decision in action.decisions:
            if decision.comment:
                state.comments.setdefault(decision.key, []).append(decision)
            if decision.verdict:
                state.verdicts.pop(decision.key, None)
                state.verdicts[decision.key], state.action_ids[decision.key] = decision, action.id
                verdicts_by_author.setdefault(decision.key, {})[decision.contributor or action.client_id] = decision
    for key, verdicts in verdicts_by_author.items():
        if overruled_verdicts := [
            d for d in verdicts.values() if d.verdict not in ("unsure", state.verdicts[key].verdict)
        ]:
            state.disagreements[key] = overruled_verdicts
    return state


def get_verdict_keys(decisions: Iterable[Decision]) -> set[str]:
    """Return the keys of the proposals on which `decisions` give a verdict."""
    return {decision.key for decision in decisions if decision.verdict}


def select_added_edges(keys: Iterable[str]) -> dict[Edge, str]:
    """Return the is-a edges that the proposals with these `keys` add, each with its key. Other kinds are omitted."""
    return {proposal.edge: key for key in keys if isinstance(proposal := parse_key(key), MissingParent)}


def find_conflicting_action(actions: Sequence[Action], revision: int, keys: set[str]) -> Action | None:
    """Return the latest action after `revision` that changed one of `keys`, directly or by an undo.

    A key is that of a proposal, for its verdict, or a class IRI, for its root mark. Comments conflict with nothing.
    """
    actions_by_id = {action.id: action for action in actions}
    for action in reversed(actions):
        if action.id <= revision:
            break
        source = actions_by_id[action.undoes] if action.undoes else action
        if keys & {*get_verdict_keys(source.decisions), *(mark.iri for mark in source.root_marks)}:
            return action
    return None
