"""The Undo button, which every page that records actions shows."""

from collections.abc import Callable

from ontosub.review.actions import Action
from ontosub.review.details import describe_action
from ontosub.review.review import Review
from ontosub.ui import session
from ontosub.ui.buttons import Button, render_buttons


def create_undo_button(review: Review, on_undo: Callable[[Action], object] | None = None) -> Button:
    """Return a button that undoes this reviewer's latest action, and then calls `on_undo` with it."""
    action = review.get_undoable_action(session.get_action_context())

    def undo_action() -> None:
        assert action
        review.undo_action(action, session.get_action_context())
        session.set_message("Undone: {} · {}".format(*describe_action(review, action)), "info")
        if on_undo:
            on_undo(action)

    return Button("Undo", undo_action, shortcut="Z", style="tertiary", disabled=action is None, is_deferred=True)


def render_undo_button(review: Review) -> None:
    """Show the Undo button alone."""
    render_buttons("undo", create_undo_button(review))
