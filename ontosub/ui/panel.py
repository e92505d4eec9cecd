"""Panels of OntoSub's own HTML, and the commands that the browser sends when the user acts on one.

A command names the render of the panel that was on screen, and runs the handler of that render. The browser
(``input.js``) sends one command at a time, and the next when every panel has acknowledged it. A command travels
as component state, not as a trigger, so a rerun that interrupts the script does not discard it.
"""

import secrets
from collections import deque
from collections.abc import Callable
from functools import cache
from typing import Any

import msgspec
import streamlit as st
from msgspec import Struct

from ontosub.ui import escaping, session
from ontosub.ui.tab import Handler, get_tab, pin_tab

_RETAINED_RENDER_COUNT = 8


class _Command(Struct, frozen=True, rename="camel"):
    id: str
    reviewer: str
    panel_key: str = ""
    """Empty if the command only reports `reviewer`."""
    render_id: str = ""
    revision: int = 0
    value: Any = None


@cache
def _register_component(name: str) -> Callable[..., Any]:
    return st.components.v2.component(f"ontosub_{name}", js=escaping.read_asset(f"{name}.js"), isolate_styles=False)


def render_panel(template: str, key: str, on_pick: Handler | None = None, **values: object) -> None:
    """Render `template` with `values`.

    A click on an element with ``data-pick`` calls `on_pick` with that attribute's JSON value. Submitting a form
    calls it with a dict of the form's fields.
    """
    tab, render_id = get_tab(), secrets.token_hex(4)
    if on_pick:
        tab.handlers.setdefault(key, deque(maxlen=_RETAINED_RENDER_COUNT)).append((render_id, on_pick))
    source = {"panelKey": key, "renderId": render_id, "revision": tab.revision}
    data = {"html": escaping.render_template(template, **values), "source": source, "acknowledgedId": tab.command_id}
    _register_component("panel")(key=key, data=data)


def receive_command() -> None:
    """Mount the browser's input handling, and handle its latest command once. Call this before any `panel`."""
    tab = get_tab()
    data = {"reviewer": tab.reviewer, "clientId": tab.client_id, "tabId": tab.tab_id}
    state = _register_component("input")(key="input", data=data, on_command_change=lambda: None)
    if not state.command or (command := msgspec.convert(state.command, _Command)).id == tab.command_id:
        return
    with pin_tab():
        tab.command_id, tab.reviewer, tab.revision = command.id, " ".join(command.reviewer.split()), command.revision
        if handler := dict(tab.handlers.get(command.panel_key, ())).get(command.render_id):
            session.report_errors(handler)(command.value)
        elif command.panel_key:
            session.set_message(
                "The page was out of date and has been redrawn. Check that your last input took effect.", "warning"
            )
