"""The proposal that the queue displays. Its key is kept in the URL, so that a reload or a link returns to it."""

from contextlib import suppress

import streamlit as st

from ontosub.errors import OntoSubError
from ontosub.ontology import Edge
from ontosub.proposals import MissingParent, parse_key
from ontosub.review.actions import Action
from ontosub.review.filters import QueueView
from ontosub.review.review import Review
from ontosub.ui import session
from ontosub.ui.tab import get_tab


def select_key(review: Review, queue_view: QueueView) -> str | None:
    """Return the key in the URL, or else the first of `queue_view` that no other reviewer has open."""
    linked_key = _get_linked_key(review)
    with review.reservations.lock:
        if key := linked_key or queue_view.find_available_key(_get_reserved_keys(review)):
            review.reservations.reserve_key(get_tab().tab_id, session.get_action_context(), key)
    move_to(key)
    return key


def move_to(key: str | None = None) -> None:
    """Display the proposal `key`, by default the first of the list."""
    get_tab().current_key = key
    session.update_query(proposal=key, subject=None, parent=None, relation=None)


def move_past(review: Review, queue_view: QueueView, key: str) -> None:
    """Display the next proposal after a verdict on `key`. `queue_view` is from before the verdict."""
    move_to(queue_view.find_next_key(key, _get_reserved_keys(review)))


def move_to_action(action: Action) -> None:
    """Display the first proposal of `action`, if it has one."""
    if action.decisions:
        move_to(action.decisions[0].key)


def _get_linked_key(review: Review) -> str | None:
    """Return the key in the URL if the ontology has its terms. A link from version 1 names an edge instead."""
    query = st.query_params
    edge = Edge(
        query.get("subject", ""), query.get("parent", ""), "type" if query.get("relation") == "type" else "subclass"
    )
    with suppress(OntoSubError):
        proposal = parse_key(query["proposal"]) if "proposal" in query else MissingParent(edge)
        return proposal.key if review.ontology.get_endpoint_ids(proposal.edge) else None
    return None


def _get_reserved_keys(review: Review) -> set[str]:
    return review.reservations.get_reserved_keys(get_tab().tab_id, session.get_action_context())
