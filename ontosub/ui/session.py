"""The project, the reviewer, the query parameters and the pending message of a browser tab."""

from collections.abc import Callable
from functools import wraps

import streamlit as st

from ontosub.errors import OntoSubError
from ontosub.review.actions import ActionContext
from ontosub.storage.projects import Project
from ontosub.ui import escaping
from ontosub.ui.tab import get_tab
from ontosub.workspace import Workspace


@st.cache_resource(show_spinner=False)
def get_workspace() -> Workspace:
    """Return the one workspace that all tabs share."""
    return Workspace()


def get_project() -> Project | None:
    """Return the project that the URL names, or else the one that this tab had open, or else the newest."""
    projects = get_workspace().projects
    project_id = st.query_params.get("project") or st.session_state.get("project")
    project = projects.get_project(project_id) if project_id else next(iter(projects.list_projects()), None)
    if project:
        open_project(project.id)
    return project


def open_project(project_id: str | None) -> None:
    """Select `project_id` in this tab. It is kept in the URL, so that a reload returns to it."""
    st.session_state["project"] = project_id
    update_query(project=project_id)


def update_query(**values: str | None) -> None:
    """Set the query parameters in `values`, and delete those whose value is empty."""
    query = st.query_params
    if updates := {name: value for name, value in values.items() if value and query.get(name) != value}:
        query.update(updates)
    for name in [name for name, value in values.items() if not value and name in query]:
        del query[name]


def get_reviewer() -> str:
    """Return the name or ORCID that this tab's actions are recorded under."""
    return get_tab().reviewer


def get_action_context() -> ActionContext:
    """Return this tab's reviewer and, inside a handler, the revision that was on screen when they acted."""
    tab = get_tab()
    return ActionContext(tab.reviewer, tab.client_id, tab.revision)


def set_message(text: str, severity: escaping.Severity = "success") -> None:
    """Queue `text` for display with `severity` in the next render."""
    get_tab().message = text, severity


def report_errors[**P](callback: Callable[P, object]) -> Callable[P, None]:
    """Wrap `callback` so that an `OntoSubError` becomes a message, and the page is still rendered."""

    @wraps(callback)
    def wrapper(*args: P.args, **kwargs: P.kwargs) -> None:
        try:
            callback(*args, **kwargs)
        except OntoSubError as error:
            set_message(str(error), "error")

    return wrapper
