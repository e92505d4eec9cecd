"""The buttons under a suggestion, and their handlers."""

from functools import partial

from ontosub.proposals import parse_key
from ontosub.review.actions import REJECTION_REASONS, Decision, Verdict
from ontosub.review.details import EdgeDetails, format_edge
from ontosub.review.filters import QueueView
from ontosub.review.queue import ReviewStatus
from ontosub.review.review import Review, StaleActionError
from ontosub.ui import escaping, session
from ontosub.ui.buttons import Button
from ontosub.ui.review import cursor
from ontosub.ui.tab import get_tab


class VerdictButtons:
    """Creates the buttons for one render of the proposal `key`, whose `queue_view` their handlers keep."""

    def __init__(self, review: Review, queue_view: QueueView, key: str) -> None:
        self._review, self._queue_view, self._key, self._edge = review, queue_view, key, parse_key(key).edge

    def create_verdict_buttons(self, details: EdgeDetails | None) -> list[Button]:
        """Return the main row of buttons. With `details`, it includes those that apply only to an is-a edge."""
        accept, is_refused = partial(self._record_verdict, "accepted"), bool(details and details.refusal)
        buttons = [
            Button("Accept", accept, shortcut="A", style="primary", disabled=is_refused),
            Button("Reject", partial(self._record_verdict, "rejected"), shortcut="X"),
            Button("Unsure", partial(self._record_verdict, "unsure"), shortcut="U"),
        ]
        if details:
            iris = details.replaceable_parents
            buttons.insert(
                1, Button("Replace parent", partial(accept, "", iris), shortcut="P", disabled=is_refused or not iris)
            )
            buttons.append(Button("Reverse", self._reverse_edge, shortcut="V", disabled=self._edge.relation == "type"))
            buttons.append(Button("Other parent", shortcut="O", dialog="os-other-parent"))
        return [*buttons, Button("Comment", shortcut="M", dialog="os-comment")]

    def create_reason_buttons(self) -> list[Button]:
        """Return a button for each reason to reject the edge."""
        return [
            Button(reason, partial(self._record_verdict, "rejected", reason), shortcut=str(number), style="tertiary")
            for number, reason in enumerate(REJECTION_REASONS, 1)
        ]

    def move_cursor(self, offset: int) -> None:
        """Display the proposal that is `offset` rows after this one. An unlisted one moves to the nearest row."""
        view, index = self._queue_view, self._queue_view.find_index(self._key)
        cursor.move_to(view.get_key_at(view.find_nearest_index(self._key) if index is None else index + offset))

    def _record_verdict(self, verdict: Verdict, reason: str = "", replaces: tuple[str, ...] = ()) -> None:
        self._check_cursor()
        self._review.record_decision(Decision(self._key, verdict, reason, replaces), session.get_action_context())
        previous_count, retired_count = (
            queue.status_counts.counts[ReviewStatus.RETIRED]
            for queue in (self._queue_view.queue, self._review.get_queue())
        )
        if verdict == "accepted" and retired_count > previous_count:
            count_text = escaping.format_count(retired_count - previous_count, "suggestion")
            session.set_message(f"Retired {count_text} that this edge entails or contradicts.", "info")
        cursor.move_past(self._review, self._queue_view, self._key)

    def _reverse_edge(self) -> None:
        self._check_cursor()
        opposite_edge = self._review.reverse_edge(self._edge, session.get_action_context())
        session.set_message(f"Accepted {format_edge(self._review, opposite_edge)}.")
        cursor.move_past(self._review, self._queue_view, self._key)

    def _check_cursor(self) -> None:
        """Refuse a key that was pressed after the reviewer had left this proposal, but before the redraw."""
        if get_tab().current_key != self._key:
            raise StaleActionError("Not recorded: that key was pressed before the next suggestion was shown.")
