"""Renders the progress of a job, or the reason why it has stopped."""

from collections.abc import Callable

import streamlit as st

from ontosub.errors import OntoSubError
from ontosub.storage.jobs import Job
from ontosub.ui import escaping, session


def monitor_job(job: Job, title: str, *, rerun_on_file: str | None = None) -> bool:
    """Return whether `job` is done. Otherwise render its progress under `title`, or its error with a button.

    The page reruns when the job ends, and when it writes the result named `rerun_on_file`.
    """
    if job.is_active:
        _poll_job(job.id, title, None if _has_result(job, rerun_on_file) else rerun_on_file)
    elif job.state == "unconfirmed":
        escaping.render_notice(job.error, "warning")
        on_confirm = session.report_errors(session.get_workspace().jobs.confirm_job)
        st.button("Use this file anyway", key=f"confirm-{job.id}", on_click=on_confirm, args=(job,))
    elif job.state != "done":
        escaping.render_notice(job.error or f"{title} was cancelled.", "error" if job.error else "info")
        render_retry_button(job)
    return job.state == "done"


def load_job_result[T](job: Job, loader: Callable[[Job], T]) -> T | None:
    """Return ``loader(job)``. If the result is damaged, render the error with a retry button and return None."""
    try:
        return loader(job)
    except OntoSubError as error:
        message = "The saved results cannot be used. Your file and your decisions are safe."
        escaping.render_notice(message, "error", [str(error)])
        render_retry_button(job, label="Compute them again")
        return None


def render_retry_button(*jobs: Job, label: str = "Try again") -> None:
    """Render a button with `label` that queues `jobs` again."""

    def retry_jobs() -> None:
        for job in jobs:
            session.get_workspace().jobs.retry_job(job.id)

    st.button(label, key=f"retry-{jobs[0].id}", icon=":material/refresh:", on_click=session.report_errors(retry_jobs))


@st.fragment(run_every=1)
def _poll_job(job_id: str, title: str, rerun_on_file: str | None) -> None:
    jobs = session.get_workspace().jobs
    job = jobs.get_job(job_id)
    if job is None or not job.is_active or _has_result(job, rerun_on_file):
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.html(escaping.render_template("progress", job=job, title=title))
        st.button("Cancel", key=f"cancel-{job.id}", on_click=session.report_errors(jobs.cancel_job), args=(job.id,))


def _has_result(job: Job, file_name: str | None) -> bool:
    return file_name is not None and (job.result_directory / file_name).exists()
