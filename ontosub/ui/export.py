"""The parts of the Export page."""

from functools import partial

import streamlit as st

from ontosub.export import ExportFormat
from ontosub.jobs.kinds.export import MAX_PREVIEW_LINES, ExportReport, load_report
from ontosub.ontology import AxiomChange, Edge
from ontosub.proposals import MissingParent
from ontosub.reasoning import JointCheck
from ontosub.review.actions import Decision
from ontosub.review.details import format_edge
from ontosub.review.review import Review
from ontosub.storage.jobs import Job
from ontosub.ui import escaping, progress, session
from ontosub.ui.buttons import Button, render_buttons

_DOWNLOAD_LABELS: dict[ExportFormat, str] = {
    "ontology": "Download your file",
    "diff": "Diff",
    "robot": "ROBOT template",
    "kgcl": "KGCL",
}


def select_default_contributor(review: Review) -> str | None:
    """Show the provenance toggle. Return the contributor for accepts that have none, or None if it is off."""
    tooltip = "Adds who accepted it and when, as dcterms:contributor and dcterms:date."
    if not st.toggle("Credit each new axiom", key="credit", bind="query-params", help=tooltip):
        return None
    queue, reviewer = review.get_queue(), session.get_reviewer()
    if anonymous_count := sum(
        not queue.decisions[MissingParent(edge).key].contributor for edge in queue.accepted_edges
    ):
        hint = f"They are credited to {reviewer}." if reviewer else "Add your name or ORCID above to be credited."
        escaping.render_caption(f"Accepts without a name: {anonymous_count:,}. {hint}")
    return reviewer


def request_export(target: Job, changes: list[AxiomChange]) -> tuple[Job, ExportReport] | None:
    """Request the export of `changes` into `target`. Return the job and its report once it has finished."""
    job = session.get_workspace().jobs.request_job(target, "export", changes)
    report = progress.load_job_result(job, load_report) if progress.monitor_job(job, "Preparing the export") else None
    return (job, report) if report else None


def render_heading(report: ExportReport) -> None:
    """Show how many edges the export adds and removes."""
    if not report.addition_count and not report.removal_count:
        escaping.render_heading("Nothing is left to add" if report.check.ok else "Some accepted edges clash")
        return
    removals = f", {escaping.format_count(report.removal_count, 'parent')} replaced" if report.removal_count else ""
    detail = "The file was read back: it is your own, with exactly these changes."
    escaping.render_heading(f"{escaping.format_count(report.addition_count, 'edge')} added{removals}", detail)


def render_downloads(job: Job, report: ExportReport) -> None:
    """Show a download button for each file in `report`."""
    with st.container(horizontal=True, gap="xsmall"):
        for export_format, file in report.files.items():
            is_primary = export_format == "ontology"
            st.download_button(
                _DOWNLOAD_LABELS[export_format],
                (job.result_directory / export_format).read_bytes,
                file.download_name,
                "application/octet-stream",
                on_click="ignore",
                type="primary" if is_primary else "secondary",
                icon=":material/download:" if is_primary else None,
            )


def render_joint_check(review: Review, check: JointCheck) -> None:
    """Show the outcome of `check`, with a button that sets aside each edge of a clash."""
    if check.ok and not check.complete:
        escaping.render_notice("Unchecked: no clash was found, but one may have been missed.", "warning", check.summary)
    elif check.ok and check.summary:
        escaping.render_notice("The edges are consistent together.", "success", check.summary)
    for clash_index, clash in enumerate(check.clashes):
        escaping.render_notice(f"These edges cannot all be added. {clash.message}", "error")
        for edge_index, edge in enumerate(clash.edges):
            with st.container(horizontal=True, vertical_alignment="center"):
                st.text(format_edge(review, edge), width="stretch")
                set_aside = Button("Set aside", partial(_set_aside, review, edge))
                with st.container(width=100):
                    render_buttons(f"clash-{clash_index}-{edge_index}", set_aside)


def _set_aside(review: Review, edge: Edge) -> None:
    review.record_decision(Decision(MissingParent(edge).key, "unsure", "clashes"), session.get_action_context())


def render_messages(review: Review, report: ExportReport) -> None:
    """Show the skipped edges and the notes. Labels come from `review`, since the target may lack the terms."""
    if report.skipped:
        causes = [f"{format_edge(review, skipped_edge.edge)}: {skipped_edge.cause}." for skipped_edge in report.skipped]
        escaping.render_notice(f"Left out: {escaping.format_count(len(causes), 'accepted edge')}.", "warning", causes)
    if report.notes:
        escaping.render_notice("Worth a look before you commit", "info", report.notes)


def render_diff(report: ExportReport) -> None:
    """Show the first lines of the diff."""
    st.html(
        escaping.render_template("diff", lines=report.preview, is_truncated=len(report.preview) == MAX_PREVIEW_LINES)
    )
