"""Ranked parents for any term, or for one that is not in the file yet."""

from functools import partial

import streamlit as st

from ontosub.storage.project_review import ProjectReview
from ontosub.ui import escaping, pickers, review_loader
from ontosub.ui.panel import render_panel
from ontosub.ui.review.undo import render_undo_button

_CANDIDATE_COUNT = 7


def render_view(review: ProjectReview) -> None:
    """Render the lookups of an existing term and of a new term side by side."""
    left, right = st.columns(2, gap="large")
    with left:
        _render_existing_term(review)
    with right:
        _render_new_term(review)


def _render_existing_term(review: ProjectReview) -> None:
    ontology = review.ontology
    escaping.render_heading("A term in the ontology", "Its likeliest missing parents")
    pickers.render_entity_search(review, "Term", "search_term", partial(pickers.select_entity, ontology))
    if (entity_id := pickers.get_selected_id(ontology)) is not None:
        parent_labels = [ontology.entities[parent_id].label for parent_id in ontology.hierarchy.get_parents(entity_id)]
        render_panel("term", "looked-up", entity=ontology.entities[entity_id], parents=parent_labels)
        pickers.render_candidates(review, review.run.parents_of(entity_id, _CANDIDATE_COUNT), "ranked")
        render_undo_button(review)


def _render_new_term(review: ProjectReview) -> None:
    review_loader.run_in_background(f"place in {review.job.id}", lambda: review.run.place("term"))
    escaping.render_heading("A new term", "Where it would belong")
    label = st.text_input("Label", key="label", bind="query-params")
    definition = st.text_input("Definition, if you have one", key="definition", bind="query-params")
    if label.strip():
        pickers.render_candidates(review, review.run.place(label, definition, _CANDIDATE_COUNT), "placed")
        st.caption("OntoSub adds no terms. Create it in your editor, under the parent that fits.")
