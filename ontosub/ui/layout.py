"""The layout of every page: the style sheets, the header and the message area."""

import streamlit as st

from ontosub.errors import OntoSubError
from ontosub.ui import escaping, session
from ontosub.ui.panel import receive_command, render_panel
from ontosub.ui.server import WEB_DIRECTORY
from ontosub.ui.tab import get_tab


def render_page(page: st.Page) -> None:
    """Handle the browser's latest command, and then render `page` under the header."""
    logo = str(WEB_DIRECTORY / "assets" / "logo.svg")
    st.set_page_config(f"{page.title} · OntoSub", logo, layout="wide")
    st.logo(logo, size="large")
    _add_styles()
    tab = get_tab()
    tab.has_changed_page |= page.title != tab.page_title
    tab.page_title = page.title
    with st.container(key="header", horizontal=True, vertical_alignment="center", width="content", wrap=False):
        st.html(f"<script>{escaping.read_asset('page.js')}</script>", unsafe_allow_javascript=True)
        receive_command()
        render_panel("header", "reviewer", project=session.get_project(), reviewer=tab.reviewer)
    with st.container(key="message-area"):
        if tab.message:
            # A new key restarts the fade-out, also for the same text.
            with st.container(key=f"message-{tab.command_id}"):
                escaping.render_notice(*tab.message)
            tab.message = None
    try:
        page.run()
    except OntoSubError as error:
        escaping.render_notice(str(error), "error")


def render_error(error: Exception) -> bool:
    """Render the uncaught `error` without its traceback, which Streamlit has logged."""
    fallback_message = "OntoSub met a fault of its own. Your decisions are safe. Its terminal has the details."
    _add_styles()
    escaping.render_notice(str(error) if isinstance(error, OntoSubError) else fallback_message, "error")
    return True


def _add_styles() -> None:
    st.html(f"<style>{escaping.read_asset('style.css')}{escaping.read_asset('pages.css')}</style>")
