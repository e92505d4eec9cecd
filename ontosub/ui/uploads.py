"""The file uploader."""

from collections.abc import Callable

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ontosub.errors import OntoSubError
from ontosub.ui import session


def render_uploader(
    label: str, key: str, action: str, on_submit: Callable[[dict[str, bytes]], object]
) -> DeltaGenerator:
    """Render an uploader, and a button named `action` that passes its files to `on_submit` and clears it.

    Staged files persist while `key` is rendered, so `key` must identify their project. Returns the button's row.
    """
    widget_key = f"{key}-{st.session_state.setdefault(f'{key}-generation', 0)}"
    files = st.file_uploader(label, accept_multiple_files=True, key=widget_key, label_visibility="collapsed")

    @session.report_errors
    def submit_files() -> None:
        contents = {file.name: file.getvalue() for file in files}
        if len(contents) < len(files):
            raise OntoSubError("Two of these files have the same name. Remove one, or upload their folder as a zip.")
        if contents:
            on_submit(contents)
            st.session_state[f"{key}-generation"] += 1

    # The key changes with each submission, so the second click of a double click reaches no button.
    row = st.container(horizontal=True, gap="xsmall")
    row.button(action, f"{widget_key}-submit", type="primary", on_click=submit_files, disabled=not files)
    return row
