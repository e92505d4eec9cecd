"""The widget that selects the file into which accepted changes are exported."""

from functools import partial

import streamlit as st

from ontosub.jobs.uploads import reset_export_target, upload_current_file
from ontosub.storage.jobs import Job
from ontosub.storage.project_review import ProjectReview
from ontosub.ui import escaping, progress, session
from ontosub.ui.uploads import render_uploader


def select_export_target(review: ProjectReview) -> Job | None:
    """Show the export target of `review` with an uploader that replaces it. Return its job once it has been parsed."""
    workspace, project_id = session.get_workspace(), review.project
    current_file = workspace.jobs.get_current_file(review.job)
    target = current_file or review.job
    escaping.render_caption(f"Into {', '.join(target.files)}, as uploaded on {escaping.format_time(target.uploaded)}.")
    with st.expander("Apply to my current file", icon=":material/sync:"):
        st.caption("Has your file changed since then? Give its latest version, and each edge is checked again.")
        on_submit = partial(upload_current_file, workspace, project_id)
        render_uploader("Your current file", f"current-{project_id}", "Apply to this file", on_submit)
        if current_file:
            on_reset = session.report_errors(reset_export_target)
            st.button("Go back to the reviewed upload", on_click=on_reset, args=(workspace, project_id))
    return target if progress.monitor_job(target, "Reading your current file") else None
