"""The Comment and Other parent dialogs. The browser opens them, and their commands name their own proposal."""

from typing import Any

import streamlit as st

from ontosub.ontology import Edge
from ontosub.proposals import MissingParent, parse_key
from ontosub.review.actions import Decision
from ontosub.review.details import format_edge
from ontosub.review.filters import QueueView
from ontosub.review.review import RefusedActionError, Review
from ontosub.ui import session
from ontosub.ui.panel import render_panel
from ontosub.ui.review import cursor
from ontosub.ui.tab import get_tab


def mount_dialogs(review: Review, queue_view: QueueView) -> None:
    """Render the closed dialogs, with the matches for the latest search in Other parent."""

    def handle_command(fields: dict[str, Any]) -> None:
        if "key" not in fields:
            st.session_state["parent_query"] = fields["query"]
            return
        proposal = parse_key(fields["key"])
        if "comment" in fields:
            review.record_decision(
                Decision(proposal.key, comment=fields["comment"].strip()), session.get_action_context()
            )
            session.set_message(f"Commented on {format_edge(review, proposal.edge)}.")
        else:
            _choose_parent(review, queue_view, proposal.edge, fields["query"], fields["match"])

    query = st.session_state.get("parent_query", "")
    matches = (
        [(index, review.ontology.entities[index]) for index in review.search.find_entities(query, classes_only=True)]
        if query
        else []
    )
    render_panel("dialogs", "dialogs", handle_command, query=query, matches=matches)


def _choose_parent(review: Review, queue_view: QueueView, edge: Edge, query: str, parent_id: int | None) -> None:
    """Accept the class `parent_id` in place of the parent of `edge`. None means the best match for `query`."""
    parent_ids = review.search.find_entities(query, classes_only=True) if parent_id is None else [parent_id]
    if not parent_ids:
        raise RefusedActionError(f"Not recorded: no class matches “{query}”.")
    chosen_edge = review.choose_parent(edge, review.ontology.entities[parent_ids[0]].iri, session.get_action_context())
    session.set_message(f"Accepted {format_edge(review, chosen_edge)}.")
    if get_tab().current_key == (key := MissingParent(edge).key):
        cursor.move_past(review, queue_view, key)
