"""Loads and caches the review of the open project."""

import threading
from collections.abc import Callable
from contextlib import suppress

import streamlit as st

from ontosub.errors import OntoSubError
from ontosub.jobs.kinds.run import load_run
from ontosub.proposals import parse_key
from ontosub.review.details import get_edge_details
from ontosub.review.filters import QueueFilter, QueueView
from ontosub.review.subgraph import build_subgraph
from ontosub.storage.jobs import Job
from ontosub.storage.project_review import ProjectReview
from ontosub.ui import escaping, progress, session
from ontosub.ui.tab import get_tab


def require_review() -> ProjectReview:
    """Return the open project's review. If it has none, render the reason and stop the script."""
    project, jobs = session.get_project(), session.get_workspace().jobs
    latest_run = jobs.get_latest_run(project.id) if project else None
    if latest_run is None:
        is_deleted = project is None and "project" in st.query_params
        escaping.render_heading("This project no longer exists" if is_deleted else "No ontology is open")
        st.caption("Upload one, try the sample or open an earlier project, and this page fills in.")
        st.page_link("pages/ontologies.py", label="Go to Ontologies", icon=":material/arrow_forward:")
        st.stop()
    finished_run = jobs.get_finished_run(latest_run.project)
    if finished_run is None:
        with st.container(width=720):
            escaping.render_heading(", ".join(latest_run.files))
            progress.monitor_job(latest_run, "Finding missing edges")
            st.caption("The work goes on if you leave this page or close the tab." if latest_run.is_active else "")
        st.stop()
    review = progress.load_job_result(finished_run, _open_review) or st.stop()
    # Read before anything that the page displays, so that no later action can pass for one that the user has seen.
    get_tab().revision = review.get_revision()
    return review


def _open_review(run: Job) -> ProjectReview:
    with st.spinner("Opening the ontology"):
        return _load_review(run.id, run)


def preload_review(run: Job) -> None:
    """Load the review of the finished `run` into the cache, in a background thread."""
    run_in_background(f"open {run.id}", lambda: _warm_caches(_load_review(run.id, run)))


def preload_newest_review() -> None:
    """Preload the review of the newest project, which a new tab opens."""
    workspace = session.get_workspace()
    for project in workspace.projects.list_projects()[:1]:
        if run := workspace.jobs.get_finished_run(project.id):
            preload_review(run)


@st.cache_resource(max_entries=20, show_spinner=False)
def run_in_background(name: str, _task: Callable[[], object]) -> None:
    """Run `_task`, which fills a cache, once for each `name`. The page that needs its result reports any error."""

    def run_task() -> None:
        with suppress(OntoSubError):
            _task()

    threading.Thread(target=run_task, name=name, daemon=True).start()


def _warm_caches(review: ProjectReview) -> None:
    if key := QueueView(review, QueueFilter()).get_key_at(0):
        get_edge_details(review, edge := parse_key(key).edge)
        build_subgraph(review, edge)


@st.cache_resource(max_entries=3, show_spinner=False)
def _load_review(job_id: str, _job: Job) -> ProjectReview:
    return ProjectReview(session.get_workspace(), _job, load_run(_job))
