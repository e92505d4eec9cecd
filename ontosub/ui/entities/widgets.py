"""Widgets for the selected entity."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from ontosub.embeddings.neighbors import Vectors, find_nearest_neighbors
from ontosub.ontology import Ontology
from ontosub.storage.project_review import ProjectReview
from ontosub.ui import pickers, review_loader
from ontosub.ui.entities.statistics import CANDIDATE_COUNT, EntityStatistics
from ontosub.ui.panel import render_panel

NEIGHBORS_TAB, PARENTS_TAB, CHILDREN_TAB = "Nearest neighbours", "Likely parents", "Likely children"


def get_statistics() -> EntityStatistics:
    """Return the statistics of the open project, or stop the page with a message if it has no results."""
    review = review_loader.require_review()
    return _load_statistics(id(review), review)


@st.cache_resource(max_entries=3, show_spinner=False)
def _load_statistics(cache_key: int, _review: ProjectReview) -> EntityStatistics:
    return EntityStatistics(_review)


def render_entity_card(ontology: Ontology, entity_id: int) -> None:
    """Render the label, definition and synonyms of `entity_id`."""
    render_panel("entity", "entity", entity=ontology.entities[entity_id])


def render_related_entities(
    statistics: EntityStatistics, entity_id: int, vectors: Vectors, tabs: Sequence[str]
) -> None:
    """Render one of `tabs` for `entity_id`: its candidate parents or children, or its neighbors in `vectors`."""
    review, ontology = statistics.review, statistics.ontology
    tab = st.segmented_control(
        "Show", tabs, default=tabs[0], required=True, key="show", bind="query-params", label_visibility="collapsed"
    )
    if tab == NEIGHBORS_TAB:
        rows = [
            (id_, ontology.entities[id_], statistics.get_labels(ontology.hierarchy.get_parents(id_)), cosine)
            for id_, cosine in find_nearest_neighbors(vectors, entity_id)
        ]
        render_panel("entity_neighbors", "neighbors", partial(pickers.select_entity, ontology), rows=rows)
    elif tab == PARENTS_TAB:
        pickers.render_candidates(review, review.run.parents_of(entity_id, CANDIDATE_COUNT), "parents")
    elif entity_id < ontology.class_count:
        pickers.render_candidates(
            review, review.run.children_of(entity_id, CANDIDATE_COUNT), "children", show="subject"
        )
    else:
        st.caption("An individual has no children.")
