"""The sidebar of the Map page: search, superclasses, and the selected entity or region."""

from functools import partial

import numpy as np
import streamlit as st

from ontosub.analysis.entity_map import EntityMap
from ontosub.ontology import Ids, Ontology
from ontosub.storage.database import WorkspaceError
from ontosub.storage.project_review import ProjectReview
from ontosub.storage.selections import load_selection, save_selection
from ontosub.ui import escaping, pickers, session
from ontosub.ui.buttons import Button, render_buttons
from ontosub.ui.entities.coloring import PALETTE
from ontosub.ui.entities.statistics import EntityStatistics
from ontosub.ui.entities.widgets import (
    CHILDREN_TAB,
    NEIGHBORS_TAB,
    PARENTS_TAB,
    render_entity_card,
    render_related_entities,
)
from ontosub.ui.map.figure import build_region_table
from ontosub.ui.panel import render_panel
from ontosub.ui.review.undo import create_undo_button

_TABLE_KEY = "region-table"
_COLUMN_WIDTHS = {"Term": 180, "Likeliest parent": 140}
"""With automatic widths, one long label would push the other columns out of the viewport."""


def render_search(review: ProjectReview) -> None:
    """Render a search field that selects one entity of `review`, or all matches as a region."""

    def select_matches(entity_ids: list[int]) -> None:
        st.session_state["search_map"] = ""
        select_region(review, entity_ids)

    pickers.render_entity_search(review, "Find a term", "search_map", partial(pickers.select_entity, review.ontology))
    query = st.session_state["search_map"].strip()
    if query and len(match_ids := np.flatnonzero(review.search.match_entities(query)).tolist()) > 1:
        st.button(f"Select all {len(match_ids):,} matches", type="tertiary", on_click=select_matches, args=(match_ids,))


def render_superclass_picker(statistics: EntityStatistics) -> None:
    """Render the editable list of classes whose descendants are colored."""
    review, class_ids = statistics.review, get_superclass_ids(statistics.ontology)

    def store_classes(ids: list[int]) -> None:
        session.update_query(under="\n".join(review.ontology.entities[id_].iri for id_ in dict.fromkeys(ids)))

    if len(class_ids) < len(PALETTE):
        label = "Colour everything under a class"
        pickers.render_entity_search(
            review, label, "superclass", lambda id_: store_classes([*class_ids, id_]), classes_only=True
        )
    chips = list(zip(class_ids, statistics.get_labels(class_ids), PALETTE, strict=False))
    render_panel(
        "map_chips", "chips", lambda removed_id: store_classes([i for i in class_ids if i != removed_id]), chips=chips
    )


def render_entity(
    statistics: EntityStatistics, entity_id: int, entity_map: EntityMap | None, *, has_region: bool
) -> None:
    """Render `entity_id` with its neighbors in the embedding of `entity_map`, by default in the run's."""
    ontology = statistics.ontology
    close_button = Button(
        "Back to the selection" if has_region else "Close", partial(pickers.select_entity, ontology, None)
    )
    render_buttons("entity-actions", close_button, create_undo_button(statistics.review))
    render_entity_card(ontology, entity_id)
    vectors = entity_map.directions if entity_map else statistics.unit_vectors
    render_related_entities(statistics, entity_id, vectors, [NEIGHBORS_TAB, PARENTS_TAB, CHILDREN_TAB])


def render_region(statistics: EntityStatistics, region_ids: Ids) -> None:
    """Render a table of `region_ids`, in which a click selects an entity, and a link to their suggestions."""
    review, (entity_ids, columns) = statistics.review, build_region_table(statistics, region_ids)

    def select_clicked_row() -> None:
        for row, _ in st.session_state[_TABLE_KEY]["selection"]["cells"]:
            pickers.select_entity(review.ontology, entity_ids[row])

    with st.container(horizontal=True, vertical_alignment="center"):
        escaping.render_heading(escaping.format_count(len(region_ids), "term"), "selected")
        st.button(
            "Clear", icon=":material/close:", type="tertiary", on_click=session.update_query, kwargs={"region": None}
        )
    if open_count := len(statistics.list_open_rows(region_ids)):
        query = {"project": review.project, "selection": save_selection(review.job, entity_ids)}
        label = f"Review {escaping.format_count(open_count, 'suggestion')}"
        st.page_link("pages/review.py", label=label, icon=":material/checklist:", query_params=query)
    else:
        st.caption("No suggestion is waiting for these terms.")
    st.session_state[_TABLE_KEY] = {"selection": {"rows": [], "cells": []}}
    escaping.render_table(
        columns, 15, _COLUMN_WIDTHS, key=_TABLE_KEY, on_select=select_clicked_row, selection_mode="single-cell"
    )


@session.report_errors
def select_region(review: ProjectReview, entity_ids: list[int]) -> None:
    """Store `entity_ids` as the selected region, and clear the selected entity."""
    region_key = save_selection(review.job, entity_ids) if entity_ids else None
    session.update_query(region=region_key, **pickers.build_entity_query(review.ontology, None))


def get_region_ids(review: ProjectReview) -> Ids | None:
    """Return the entity ids of the region in the URL, if it belongs to the run of `review`."""
    try:
        region_key = st.query_params.get("region")
        return np.array(load_selection(review.job, region_key), np.int32) if region_key else None
    except WorkspaceError as error:
        escaping.render_notice(str(error))
        session.update_query(region=None)
        return None


def get_superclass_ids(ontology: Ontology) -> list[int]:
    """Return the ids of the classes of `ontology` that the URL lists for coloring."""
    class_ids = ontology.class_ids
    return [class_ids[iri] for iri in st.query_params.get("under", "").split("\n") if iri in class_ids]
