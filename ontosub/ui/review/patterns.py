"""Suggestions grouped by pattern, to be decided a group at a time."""

from collections.abc import Callable, Sized
from functools import partial

import streamlit as st

from ontosub.review.actions import Decision, Verdict, select_added_edges
from ontosub.review.details import get_label
from ontosub.review.filters import PAGE_SIZE, QueueView
from ontosub.review.queue import PatternGroup
from ontosub.review.review import Review, StaleActionError
from ontosub.ui import escaping, session
from ontosub.ui.buttons import Button, create_step_buttons, render_buttons
from ontosub.ui.panel import render_panel
from ontosub.ui.review import cursor
from ontosub.ui.review.undo import create_undo_button, render_undo_button
from ontosub.ui.tab import get_tab


def render_view(review: Review, queue_view: QueueView) -> None:
    """Render the pattern groups of `queue_view` beside the members of the selected one."""
    groups = queue_view.queue.group_by_pattern(queue_view.rows)
    if not groups:
        escaping.render_heading("No pattern is shared")
        st.caption("Open suggestions of one kind are gathered here, so that you can decide them together.")
        render_undo_button(review)
        return
    index = next((i for i, group in enumerate(groups) if group.pattern == st.query_params.get("group")), 0)

    def select_group(selected_index: int) -> None:
        get_tab().current_pattern = groups[min(max(selected_index, 0), len(groups) - 1)].pattern
        session.update_query(group=get_tab().current_pattern)

    select_group(index)
    left, right = st.columns([31, 69])
    with left:
        page = {"start": index // PAGE_SIZE * PAGE_SIZE, "size": PAGE_SIZE, "groups": groups, "current": groups[index]}
        render_panel("patterns", "patterns", select_group, **page)
    with right:
        _render_members(review, queue_view, groups[index], lambda offset: select_group(index + offset))


def _render_members(
    review: Review, queue_view: QueueView, group: PatternGroup, move_selection: Callable[[int], None]
) -> None:
    members = queue_view.queue.rows.select_rows(group.rows)
    edges = [member.edge for member in members.values()]
    escaping.render_heading(group.pattern, "Tick rows to decide only those.")
    button_row = st.container()
    table: dict[str, Sized] = {
        "Subject": [get_label(review, edge.subject) for edge in edges],
        "Parent": [get_label(review, edge.parent) for edge in edges],
        "Score": queue_view.queue.scores[group.rows],
    }
    table_key = f"members-{hash(tuple(members))}"
    checked_rows = escaping.render_table(table, 18, key=table_key, on_select="rerun")["selection"]["rows"]
    selected_keys = [queue_view.queue.rows.keys[group.rows[index]] for index in checked_rows] or list(members)
    replaceable_parents = {
        k: (*members[k].redundant, *review.get_obsolete_parents(e))
        for e, k in select_added_edges(selected_keys).items()
    }

    def record_verdicts(verdict: Verdict, replace_parents: bool = False) -> None:
        table_state = st.session_state.get(table_key)
        if (
            get_tab().current_pattern != group.pattern
            or not table_state
            or table_state["selection"]["rows"] != checked_rows
        ):
            raise StaleActionError("Not recorded: the selection had changed, and the page had not been redrawn yet.")
        decisions = [
            Decision(key, verdict, replaces=replaceable_parents.get(key, ()) if replace_parents else ())
            for key in selected_keys
        ]
        result = review.record_decisions(decisions, session.get_action_context())
        refusal_note = f" The logical check left out {len(result.refused)}." if result.refused else ""
        session.set_message(f"{verdict.title()} {escaping.format_count(len(result.recorded), 'edge')}.{refusal_note}")

    def open_in_queue() -> None:
        session.update_query(pattern=group.pattern, group=None)
        cursor.move_to()
        st.session_state["view"] = "Queue"

    scope = f"{len(selected_keys):,} ticked" if checked_rows else f"all {len(selected_keys):,}"
    accept = partial(record_verdicts, "accepted")
    with button_row:
        render_buttons(
            "pattern-buttons",
            Button(f"Accept {scope}", accept, shortcut="Shift+A", style="primary"),
            Button(
                "Accept and replace",
                partial(accept, True),
                shortcut="Shift+P",
                disabled=not any(replaceable_parents.values()),
            ),
            Button(f"Reject {scope}", partial(record_verdicts, "rejected"), shortcut="Shift+X"),
            Button("Review one by one", open_in_queue),
            *create_step_buttons(move_selection),
            create_undo_button(review),
        )
