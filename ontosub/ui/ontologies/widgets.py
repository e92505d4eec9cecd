"""The widgets of the Ontologies page."""

from functools import partial

import streamlit as st

from ontosub.jobs.kinds.run import SUMMARY_FILE
from ontosub.jobs.overview import ProjectOverview
from ontosub.jobs.uploads import delete_upload, list_unused_uploads, rerun_upload, start_project, upload_release
from ontosub.ontology.summary import Summary
from ontosub.storage import archive
from ontosub.storage.jobs import Job
from ontosub.storage.projects import Project
from ontosub.storage.run_options import RunOptions
from ontosub.ui import escaping, progress, review_loader, session
from ontosub.ui.ontologies.run_options import render_run_options
from ontosub.ui.server import WEB_DIRECTORY
from ontosub.ui.uploads import render_uploader

_SAMPLE_NAME = "Around the House (made-up sample)"
_SCROLL_TO_TOP = "document.querySelector('[data-testid=stMain]').scrollTo(0, 0)"


def render_new_project_form() -> None:
    """Render the form that creates a project from an ontology, an archive or the sample."""
    workspace = session.get_workspace()
    uploader_slot = st.container(gap="xsmall")
    with st.expander("Advanced", type="compact"):
        options = render_run_options("new", RunOptions())

    def create_project(files: dict[str, bytes], name: str = "") -> None:
        if len(files) == 1 and archive.is_archive(*files.values()):
            session.open_project(archive.unpack_project(workspace, *files.values()).id)
        else:
            session.open_project(start_project(workspace, files, options, name).id)

    def create_sample_project() -> None:
        # The second click of a double click finds the run that the first has started.
        for project in workspace.projects.list_projects():
            if project.name == _SAMPLE_NAME and (run := workspace.jobs.get_latest_run(project.id)) and run.is_active:
                session.open_project(project.id)
                return
        create_project({"sample.ttl": (WEB_DIRECTORY / "assets" / "sample.ttl").read_bytes()}, _SAMPLE_NAME)

    with uploader_slot, render_uploader("An ontology", "new", "Find missing edges", create_project):
        st.button("Try the sample", on_click=session.report_errors(create_sample_project))


def render_title_bar(project: Project) -> None:
    """Render the name of `project`, with buttons to rename, save and delete it."""
    workspace, name_key = session.get_workspace(), f"name-{project.id}"

    def rename_project() -> None:
        workspace.projects.rename_project(project.id, st.session_state[name_key])

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        escaping.render_heading(project.name)
        with st.popover("Rename", icon=":material/edit:", size="medium"):
            # The name also changes in other sessions, and when a failed upload is replaced.
            st.session_state[name_key] = project.name
            st.text_input("Project name", key=name_key, on_change=session.report_errors(rename_project))
        st.download_button(
            "Save as a file",
            lambda: archive.pack_project(workspace, project),
            project.build_file_name(".ontosub"),
            "application/octet-stream",
            help="The upload, the results and every decision. Upload it to OntoSub on any machine.",
            on_click="ignore",
            icon=":material/save:",
            size="medium",
        )
        if st.button("Delete", icon=":material/delete:", size="medium"):
            _confirm_deletion(project)


def render_run_status(overview: ProjectOverview) -> None:
    """Render the state of the latest run of `overview`, and links to the results of its finished run."""
    latest_job, finished_job = overview.latest_job, overview.finished_job
    if latest_job and not progress.monitor_job(
        latest_job, "Finding missing edges", rerun_on_file=None if overview.summary else SUMMARY_FILE
    ):
        if finished_job:
            # The forms that start a run are below the viewport of a laptop. The script runs once for each job id.
            st.html(f"<script>/* {latest_job.id} */ {_SCROLL_TO_TOP}</script>", unsafe_allow_javascript=True)
            escaping.render_caption(
                f"Meanwhile the review goes on with the upload of {escaping.format_time(finished_job.uploaded)}."
            )
            if not latest_job.is_active:
                on_dismiss = session.report_errors(session.get_workspace().jobs.supersede_job)
                st.button("Dismiss", on_click=on_dismiss, args=(latest_job,))
        elif latest_job.is_active:
            st.caption("The work goes on if you leave this page or close the tab.")
    if finished_job:
        review_loader.preload_review(finished_job)
        count, query = overview.suggestion_count, {"project": finished_job.project}
        label = "Review the results" if count is None else f"Review {escaping.format_count(count, 'suggestion')}"
        with st.container(horizontal=True, gap="xsmall"):
            if st.button(label, type="primary", icon=":material/checklist:", key="open_review"):
                st.switch_page("pages/review.py", query_params=query)
            if overview.accepted_count and st.button("Export", icon=":material/download:"):
                st.switch_page("pages/export.py", query_params=query)


def render_rerun_forms(job: Job, summary: Summary | None) -> None:
    """Render the forms that follow the run `job` with a newer release, other options or an earlier upload."""
    workspace, job_options = session.get_workspace(), job.decode_arguments(RunOptions)
    label = "Upload a newer release" if job.state == "done" else "Upload another file"
    with st.expander(label, icon=":material/upgrade:"):
        st.caption("Verdicts are kept: a rejected edge never comes back, and accepted edges in the file show as done.")
        render_uploader(
            "A newer release", f"release-{job.project}", "Use this release", partial(upload_release, workspace, job)
        )
    with st.expander("Advanced: language, own terms and method", icon=":material/tune:"):
        options = render_run_options(job.id, job_options, summary)
        st.button("Run again", on_click=session.report_errors(rerun_upload), args=(workspace, job, options))
    if upload_jobs := list_unused_uploads(workspace, job.project):
        with st.expander("Other uploads", icon=":material/history:", key=f"uploads-{job.project}"):
            for upload_job in upload_jobs:
                _render_unused_upload(
                    upload_job, upload_job.decode_arguments(RunOptions) if upload_job.kind == "run" else job_options
                )


def _render_unused_upload(job: Job, options: RunOptions) -> None:
    workspace, on_rerun, on_delete = (
        session.get_workspace(),
        session.report_errors(rerun_upload),
        session.report_errors(delete_upload),
    )
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key=f"upload-{job.id}"):
        st.text(f"{', '.join(job.files)} · {escaping.format_time(job.uploaded)}", width="stretch")
        st.button("Go back to this", f"rerun-{job.id}", on_click=on_rerun, args=(workspace, job, options))
        with st.popover("Remove", key=f"remove-{job.id}"):
            st.button("Remove these files for good", f"delete-{job.id}", on_click=on_delete, args=(workspace, job))


@st.dialog("Delete this project?")
def _confirm_deletion(project: Project) -> None:
    escaping.render_caption(f"“{project.name}” goes for good, with all its decisions. Your own files are not touched.")
    with st.container(horizontal=True):
        if st.button("Delete for good", type="primary"):
            session.get_workspace().projects.delete_project(project.id)
            session.open_project(None)
            st.rerun()
        if st.button("Keep it"):
            st.rerun()
