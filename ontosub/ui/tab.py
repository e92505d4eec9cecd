"""The server-side state of one browser tab."""

import secrets
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import unquote

import streamlit as st

from ontosub.ui.escaping import Severity

type Handler = Callable[[Any], object]


@dataclass
class TabState:
    """A plain object, because each access to `st.session_state` is a point where a rerun can abort the script."""

    reviewer: str
    client_id: str
    """Identifies the browser. It is kept in a cookie."""
    tab_id: str = field(default_factory=secrets.token_hex)
    revision: int = 0
    """The history revision of the page being rendered, or of the page that sent the command being handled."""
    command_id: str = ""
    """The id of the last command that was handled."""
    handlers: dict[str, deque[tuple[str, Handler]]] = field(default_factory=dict)
    """For each panel key, the render id and the handler of its latest renders."""
    message: tuple[str, Severity] | None = None
    page_title: str = ""
    has_changed_page: bool = False
    """Whether the tab has shown another page since the Review page was last drawn to its end."""
    current_key: str | None = None
    """The key of the proposal that the queue displays, or will display next."""
    current_pattern: str = ""
    """The same for the Patterns view."""
    review_locations: dict[str, dict[str, str]] = field(default_factory=dict)
    """For each project id, the query parameters that the Review page had last."""


_pinned_tab = ContextVar[TabState | None]("pinned_tab", default=None)


def get_tab() -> TabState:
    """Return the state of the tab that this script run serves. A new tab starts from the browser's cookies."""
    if tab := _pinned_tab.get():
        return tab
    if "tab" not in st.session_state:
        cookies = st.context.cookies
        client_id = cookies.get("ontosub-client") or secrets.token_hex(8)
        st.session_state["tab"] = TabState(unquote(cookies.get("ontosub-reviewer", "")), client_id)
    return st.session_state["tab"]


@contextmanager
def pin_tab() -> Iterator[TabState]:
    """Make `get_tab` bypass `st.session_state` in the block, so that a rerun cannot abort a handler there."""
    with _pinned_tab.set(tab := get_tab()):
        yield tab
