"""Downloading the queue as a review sheet, and importing one that a colleague has filled in."""

from functools import partial

import streamlit as st

from ontosub.errors import OntoSubError
from ontosub.formats.sheets import SHEET_FORMATS
from ontosub.proposals import parse_key
from ontosub.review import sheets
from ontosub.review.actions import Decision
from ontosub.review.details import describe_change, format_edge
from ontosub.review.review import RefusedActionError
from ontosub.storage.project_review import ProjectReview
from ontosub.ui import escaping, session
from ontosub.ui.panel import render_panel


def render_sheet_controls(review: ProjectReview) -> None:
    """Show the download buttons, the uploader, and the preview of an uploaded sheet."""
    st.caption("Colleagues fill in the verdict column in a spreadsheet, and you import it here.")
    _render_downloads(review)
    uploader_key = f"sheet-{review.project}-{st.session_state.get('sheet_import_count', 0)}"
    file = st.file_uploader("A filled-in sheet", key=uploader_key, max_upload_size=200)
    if file is None:
        if refusals := st.session_state.get(f"refusals-{uploader_key}"):
            escaping.render_notice("These accepts were not recorded.", "warning", refusals)
        return
    try:
        sheet_import = sheets.compare_sheet(review, file.getvalue())
    except OntoSubError as error:
        escaping.render_notice(str(error), "error")
    else:
        decisions = _render_preview(review, sheet_import, file.file_id)
        unsigned_count = sum(not decision.contributor for decision in decisions)
        handler = partial(_import_decisions, review, decisions)
        render_panel(
            "sheet_import", "sheet-import", handler, decision_count=len(decisions), unsigned_count=unsigned_count
        )


def _render_downloads(review: ProjectReview) -> None:
    project = session.get_project()
    assert project
    with st.container(horizontal=True, gap="xsmall"):
        for sheet_format in SHEET_FORMATS.values():
            st.download_button(
                sheet_format.upper(),
                partial(sheets.serialize_review, review, sheet_format),
                project.build_file_name(f"-review.{sheet_format}"),
                on_click="ignore",
                icon=":material/table:",
            )


def _render_preview(review: ProjectReview, sheet_import: sheets.SheetImport, file_id: str) -> list[Decision]:
    """List the changes in `sheet_import`, and return the decisions that the user has chosen to import."""
    if sheet_import.problems:
        escaping.render_notice("Not everything was understood.", "warning", sheet_import.problems)
    if sheet_import.new:
        escaping.render_notice("Changed in the sheet", "info", [describe_change(review, d) for d in sheet_import.new])
    if sheet_import.conflicting:
        conflicts = [describe_change(review, decision) for decision in sheet_import.conflicting]
        escaping.render_notice("The sheet disagrees with verdicts on record.", "warning", conflicts)
        if st.checkbox("Let the sheet overrule them", key=f"overrule-{file_id}"):
            return [*sheet_import.new, *sheet_import.conflicting]
    return sheet_import.new


def _import_decisions(review: ProjectReview, decisions: list[Decision], fields: dict[str, str]) -> None:
    signed_decisions = sheets.sign_decisions(decisions, " ".join(fields["contributor"].split()))
    if not all(decision.contributor for decision in signed_decisions):
        raise RefusedActionError("Not imported: enter the name of the person who filled in the sheet.")
    result = review.record_decisions(signed_decisions, session.get_action_context())
    session.set_message(f"Imported {escaping.format_count(len(result.recorded), 'decision')}.")
    # A new key empties the uploader.
    import_count = st.session_state["sheet_import_count"] = st.session_state.get("sheet_import_count", 0) + 1
    refusals = [f"{format_edge(review, parse_key(key).edge)}: {reason}" for key, reason in result.refused.items()]
    st.session_state[f"refusals-sheet-{review.project}-{import_count}"] = refusals
