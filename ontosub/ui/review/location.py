"""Keeps the filters and the position in the URL, and restores them when a tab returns to Review.

Streamlit clears the query parameters on a page change, also in the history entry that Back returns to. It forbids
setting those that are bound to widgets, so Review uses `bind_parameter` in place of ``bind="query-params"``.
"""

from collections.abc import Iterable

import streamlit as st

from ontosub.ui import session
from ontosub.ui.tab import get_tab

_FILTER_PARAMETERS = ("search", "verdict", "kind", "score", "branch", "pattern", "selection")
_PARAMETERS = ("view", "group", "proposal", "subject", "parent", "relation", *_FILTER_PARAMETERS)


def restore_location(project_id: str) -> None:
    """Restore the saved parameters, if the tab comes from another page by a link that has none."""
    tab = get_tab()
    if tab.has_changed_page and not any(name in st.query_params for name in _PARAMETERS):
        session.update_query(**tab.review_locations.get(project_id, {}))


def save_location(project_id: str) -> None:
    """Save the parameters for `restore_location`."""
    tab, query = get_tab(), st.query_params
    tab.review_locations[project_id] = {name: query[name] for name in _PARAMETERS if name in query}
    tab.has_changed_page = False


def bind_parameter(key: str, options: Iterable[object]) -> None:
    """Synchronise the widget `key` with the query parameter of that name. Call this before creating the widget.

    A new widget starts from the URL, or else from the first of `options`. After that, the URL follows the widget.
    """
    default, *others = options
    if key not in st.session_state or get_tab().has_changed_page:
        st.session_state[key] = next((option for option in others if str(option) == st.query_params.get(key)), default)
    session.update_query(**{key: None if st.session_state[key] == default else str(st.session_state[key])})
