"""The Queue view: the list, and the details of one proposal."""

import streamlit as st

from ontosub.proposals import MissingParent, parse_key
from ontosub.review.details import build_candidates, describe_action, format_edge, get_details, get_edge_details
from ontosub.review.filters import PAGE_SIZE, QueueView
from ontosub.review.review import Review
from ontosub.review.subgraph import build_subgraph
from ontosub.ui import escaping, session
from ontosub.ui.buttons import activate_button, create_step_buttons, render_buttons
from ontosub.ui.panel import render_panel
from ontosub.ui.review import cursor
from ontosub.ui.review.dialogs import mount_dialogs
from ontosub.ui.review.undo import create_undo_button
from ontosub.ui.review.verdict_buttons import VerdictButtons


def render_view(review: Review, queue_view: QueueView) -> None:
    """Render one page of `queue_view` beside the current proposal."""
    # The dialogs come first, so that an open one outlasts any change to the rest of the page.
    mount_dialogs(review, queue_view)
    key = cursor.select_key(review, queue_view)
    if key is None:
        _render_empty_queue(review, queue_view)
        return
    left, right = st.columns([31, 69])
    with left:
        start = queue_view.find_nearest_index(key) // PAGE_SIZE * PAGE_SIZE
        rows = build_candidates(review, queue_view.queue.rows.select_rows(queue_view.rows[start : start + PAGE_SIZE]))
        page = {"start": start, "size": PAGE_SIZE, "total": len(queue_view), "rows": rows, "current_key": key}
        render_panel("queue", "queue", lambda index: cursor.move_to(queue_view.get_key_at(index)), **page)
    with right:
        _render_proposal(review, queue_view, key)


def _render_proposal(review: Review, queue_view: QueueView, key: str) -> None:
    """Render the proposal `key` and its buttons in one panel, so that they always come from the same render."""
    proposal, factory = parse_key(key), VerdictButtons(review, queue_view, key)
    edge_details = get_edge_details(review, proposal.edge) if isinstance(proposal, MissingParent) else None
    groups = {
        "verdicts": factory.create_verdict_buttons(edge_details),
        "reasons": factory.create_reason_buttons() if edge_details else [],
        "navigation": [*create_step_buttons(factory.move_cursor), create_undo_button(review, cursor.move_to_action)],
    }
    buttons = {button.label: button for group in groups.values() for button in group}
    last_action = review.get_undoable_action(session.get_action_context())
    render_panel(
        f"proposals/{proposal.kind}",
        "detail",
        lambda value: activate_button(buttons[value]) if value in buttons else cursor.move_to(value),
        details=get_details(review, key),
        edge_details=edge_details,
        caption=format_edge(review, proposal.edge),
        subgraph=edge_details and build_subgraph(review, proposal.edge),
        checks=review.run.checks,
        buttons=groups,
        last_action=last_action and describe_action(review, last_action),
    )


def _render_empty_queue(review: Review, queue_view: QueueView) -> None:
    status_counts = queue_view.queue.status_counts
    if not status_counts.total:
        escaping.render_heading("Nothing seems to be missing")
        st.caption("No edge scored well enough to be worth your time. **Look up** ranks parents for any term.")
    elif status_counts.reviewed_count == status_counts.total:
        escaping.render_heading("Every suggestion has been reviewed")
        st.page_link("pages/export.py", label="Export the accepted edges", icon=":material/download:")
    else:
        escaping.render_heading("No suggestion matches")
        st.caption("Loosen the filters above to see more.")
    render_buttons("undo", create_undo_button(review, cursor.move_to_action))
