"""Export: the user's file with the accepted edges, and review sheets."""

import streamlit as st

from ontosub.review.changes import list_accepted_changes
from ontosub.ui import escaping, export, review_loader
from ontosub.ui.export_target import select_export_target
from ontosub.ui.sheets import render_sheet_controls

review = review_loader.require_review()
options_column, result_column = st.columns([31, 69], gap="medium")

with options_column:
    with st.card("Your file", height="content"):
        target = select_export_target(review)
        default_contributor = export.select_default_contributor(review)
    with st.card("Review sheet", height="content"):
        render_sheet_controls(review)

with result_column:
    changes = list_accepted_changes(review, default_contributor)
    if not changes:
        escaping.render_heading("Nothing to export yet")
        st.caption("Accept some suggestions, and your file comes back with only those lines added.")
        st.page_link("pages/review.py", label="Go to Review", icon=":material/arrow_forward:")
    elif target and (result := export.request_export(target, changes)):
        job, report = result
        export.render_heading(report)
        if report.preview:
            export.render_downloads(job, report)
        export.render_joint_check(review, report.check)
        export.render_messages(review, report)
        if report.preview:
            export.render_diff(report)
