"""Ontologies: creates, lists and manages projects."""

import streamlit as st

from ontosub.jobs.overview import build_overview
from ontosub.ui import escaping, session
from ontosub.ui.ontologies import widgets
from ontosub.ui.panel import render_panel

workspace, open_project = session.get_workspace(), session.get_project()
overviews = [build_overview(workspace, project) for project in workspace.projects.list_projects()]
overview = next((item for item in overviews if item.project == open_project), None)
left, right = st.columns([31, 69], gap="medium")

with left:
    with st.card("New project", height="content"):
        st.caption("Any format that Protégé opens, plain or packed, with its imports. Or a saved project.")
        widgets.render_new_project_form()
    if overviews:
        render_panel("projects", "projects", session.open_project, overviews=overviews, open_project=open_project)

with right:
    if overview is None:
        st.html(escaping.render_template("welcome"))
    else:
        widgets.render_title_bar(overview.project)
        widgets.render_run_status(overview)
        if job := overview.finished_job or overview.latest_job:
            if overview.summary:
                st.html(escaping.render_template("overview", summary=overview.summary, job=job))
            if overview.summary and overview.summary.warnings:
                escaping.render_notice("Noticed while reading", "warning", overview.summary.warnings)
            widgets.render_rerun_forms(job, overview.summary)
