"""Buttons whose clicks and shortcuts are sent as panel commands."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import Literal

from ontosub.ui.panel import render_panel


@dataclass(frozen=True)
class Button:
    """A button, and the `handler` that runs if the user activates this render of it."""

    label: str
    handler: Callable[[], object] | None = None
    _: KW_ONLY
    shortcut: str = ""
    """A key such as "A" or "Shift+A"."""
    style: Literal["primary", "secondary", "tertiary"] = "secondary"
    disabled: bool = False
    is_navigation: bool = False
    """The button records nothing, so double clicks and key repeats count."""
    is_deferred: bool = False
    """A shortcut pressed during a redraw applies to the redrawn button. `is_navigation` implies this."""
    dialog: str = ""
    """The id of a ``<dialog>`` that the button opens, in place of a `handler`."""


def render_buttons(key: str, *buttons: Button) -> None:
    """Show `buttons`, whose labels must differ, in a row."""
    buttons_by_label = {button.label: button for button in buttons}
    render_panel("buttons", key, lambda label: activate_button(buttons_by_label[label]), buttons=buttons)


def create_step_buttons(move_selection: Callable[[int], object]) -> list[Button]:
    """Return the Previous and Next buttons, which call `move_selection` with -1 and 1."""
    return [
        Button(label, partial(move_selection, offset), shortcut=shortcut, style="tertiary", is_navigation=True)
        for label, shortcut, offset in (("Previous", "K", -1), ("Next", "J", 1))
    ]


def activate_button(button: Button) -> None:
    """Run the handler of `button`, unless it is disabled."""
    if button.handler and not button.disabled:
        button.handler()
