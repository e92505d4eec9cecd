"""Widgets that search for an entity, store the selection in the URL, and record verdicts on candidates."""

from collections.abc import Callable, Sequence
from typing import Literal

import streamlit as st

from ontosub.ontology import Ontology
from ontosub.review.actions import Decision
from ontosub.review.details import build_candidates
from ontosub.review.queue import index_suggestions
from ontosub.review.review import Review
from ontosub.suggestion import Suggestion
from ontosub.ui import session
from ontosub.ui.panel import render_panel


def render_entity_search(
    review: Review, label: str, key: str, on_pick: Callable[[int], object], *, classes_only: bool = False
) -> None:
    """Render a search field with `label` and live results, and call `on_pick` with the id of the selected entity."""

    def select_match(entity_id: int) -> None:
        st.session_state[key] = ""
        on_pick(entity_id)

    with st.container(key=f"picker-{key}", gap="xsmall"):
        query = st.text_input(label, key=key, placeholder="Label, synonym, CURIE or IRI", live="120ms") or ""
        match_ids = review.search.find_entities(query, classes_only=classes_only)
        matches = [(entity_id, review.ontology.entities[entity_id]) for entity_id in match_ids]
        render_panel("matches", f"{key}-matches", select_match, query=query, matches=matches)


def render_text_filter(
    on_change: Callable[[], None], key: str = "search", width: int | Literal["stretch"] = "stretch"
) -> str:
    """Render a live filter field, and return its text, which is stored in the URL under `key`."""
    # Streamlit's own binding loses the text from the URL when `on_change` edits the URL too.
    st.session_state.setdefault(key, st.query_params.get(key, ""))
    text = st.text_input(
        "Filter by text",
        key=key,
        type="search",
        placeholder="Filter by text  ( / )",
        live=True,
        width=width,
        on_change=on_change,
        label_visibility="collapsed",
    )
    session.update_query(**{key: text})
    return text or ""


def build_entity_query(ontology: Ontology, entity_id: int | None) -> dict[str, str]:
    """Return the query parameters that identify `entity_id`. A punned IRI alone would be ambiguous."""
    entity = None if entity_id is None else ontology.entities[entity_id]
    return {"term": entity.iri if entity else "", "individual": "yes" if entity and entity.kind == "individual" else ""}


def select_entity(ontology: Ontology, entity_id: int | None) -> None:
    """Store `entity_id` in the URL as the selection. None clears it."""
    session.update_query(**build_entity_query(ontology, entity_id))


def get_selected_id(ontology: Ontology) -> int | None:
    """Return the id of the entity of `ontology` that the URL identifies, if there is one."""
    ids = ontology.individual_ids if "individual" in st.query_params else ontology.class_ids
    return ids.get(st.query_params.get("term", ""))


def render_candidates(review: Review, suggestions: Sequence[Suggestion], key: str, *, show: str = "parent") -> None:
    """Render `suggestions` with their evidence and verdict buttons. `show` is the endpoint that is displayed."""

    def record_verdict(payload: list) -> None:
        verdict, proposal_key = payload
        review.record_decision(Decision(proposal_key, verdict), session.get_action_context())

    render_panel(
        "candidates",
        key,
        record_verdict,
        candidates=build_candidates(review, index_suggestions(suggestions)),
        show=show,
    )
