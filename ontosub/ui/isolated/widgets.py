"""The widgets of the Isolated entities page."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

import streamlit as st

from ontosub.analysis.isolated import IsolationKind
from ontosub.review.filters import PAGE_SIZE
from ontosub.ui import escaping, pickers, session
from ontosub.ui.buttons import Button, render_buttons
from ontosub.ui.entities.coloring import PALETTE
from ontosub.ui.entities.statistics import EntityStatistics, PlacementSource
from ontosub.ui.entities.widgets import render_entity_card
from ontosub.ui.isolated.rows import (
    ALL_LIST,
    EMPTY_LIST_MESSAGES,
    PLACED_LIST,
    ROOTS_LIST,
    Row,
    count_by_branch,
    describe_entity,
)
from ontosub.ui.panel import render_panel
from ontosub.ui.review.undo import create_undo_button


class Cursor(NamedTuple):
    """The selected entity, and the entities adjacent to it in the list."""

    selected_id: int | None
    previous_id: int | None = None
    next_id: int | None = None


def select_list(statistics: EntityStatistics, lists: Mapping[str, Sequence[Row]]) -> str:
    """Render a tab with the row count of each of `lists`, and return the name of the selected one."""

    def switch_list(name: str) -> None:
        session.update_query(
            list=None if name == ALL_LIST else name, **pickers.build_entity_query(statistics.ontology, None)
        )

    counts = {name: len(rows) for name, rows in lists.items()} | {ROOTS_LIST: len(statistics.list_root_ids())}
    list_name = name if (name := st.query_params.get("list", "")) in counts else ALL_LIST
    render_panel("entity_counts", "counts", switch_list, counts=counts, current=list_name)
    return list_name


def render_list(statistics: EntityStatistics, list_name: str, rows: Sequence[Row]) -> Cursor:
    """Render one page of the `rows` of `list_name` that match the text filter, and return the cursor."""
    rows_by_id = {row.isolated.entity_id: row for row in rows}
    entity_ids = statistics.list_root_ids() if list_name == ROOTS_LIST else list(rows_by_id)
    select_id, selected_id = (
        partial(pickers.select_entity, statistics.ontology),
        pickers.get_selected_id(statistics.ontology),
    )
    if not entity_ids:
        escaping.render_notice(
            EMPTY_LIST_MESSAGES[list_name], "info" if list_name in {ROOTS_LIST, PLACED_LIST} else "success"
        )
        return Cursor(selected_id)
    if query := pickers.render_text_filter(partial(select_id, None), "search_isolated"):
        is_match = statistics.review.search.match_entities(query)
        entity_ids = [entity_id for entity_id in entity_ids if is_match[entity_id]]
    if selected_id is None:
        select_id(selected_id := next(iter(entity_ids), None))
    index = entity_ids.index(selected_id) if selected_id in entity_ids else -1
    page = {
        "start": max(index, 0) // PAGE_SIZE * PAGE_SIZE,
        "size": PAGE_SIZE,
        "entity_ids": entity_ids,
        "selected_id": selected_id,
    }
    render_panel(
        "isolated", "isolated", lambda row: select_id(entity_ids[row]), rows=rows_by_id, statistics=statistics, **page
    )
    return Cursor(selected_id, entity_ids[index - 1] if index > 0 else None, next(iter(entity_ids[index + 1 :]), None))


def render_branch_chart(statistics: EntityStatistics, rows: Sequence[Row]) -> None:
    """Render the counts of `rows` by branch as an HTML bar chart, which does not wait for Plotly to load."""
    if branches := count_by_branch(statistics, rows):
        render_panel(
            "branch_chart", "branch-chart", branches=branches, colors=dict(zip(IsolationKind, PALETTE, strict=False))
        )


def render_selection(statistics: EntityStatistics, entity_id: int, rows: Sequence[Row], cursor: Cursor) -> None:
    """Render `entity_id` with the description of its row in `rows`, and the buttons that act on it."""
    review, ontology = statistics.review, statistics.ontology
    entity, select_id = ontology.entities[entity_id], partial(pickers.select_entity, ontology)

    def set_root(is_root: bool) -> None:
        review.set_root(entity.iri, session.get_action_context(), is_root=is_root)
        session.set_message(f"“{entity.label}” is {'now' if is_root else 'no longer'} a root.")
        select_id(cursor.next_id)

    row = next((row for row in rows if row.isolated.entity_id == entity_id), None)
    render_entity_card(ontology, entity_id)
    escaping.render_caption(describe_entity(statistics, entity_id, row))
    buttons = [
        Button(label, partial(select_id, target_id), shortcut=key, is_navigation=True, disabled=target_id is None)
        for label, key, target_id in [("Previous", "K", cursor.previous_id), ("Next", "J", cursor.next_id)]
    ]
    if entity_id in statistics.list_root_ids():
        buttons.append(Button("Not a root", partial(set_root, False)))
    elif row and entity.kind == "class":
        is_placed = row.placement.source is PlacementSource.ACCEPTED
        buttons.append(Button("Mark as root", partial(set_root, True), disabled=is_placed))
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
        render_buttons("isolated-actions", *buttons, create_undo_button(review))
        query = {name: value for name, value in pickers.build_entity_query(ontology, entity_id).items() if value}
        query["project"] = review.project
        st.page_link("pages/map.py", label="Show on the map", icon=":material/map:", query_params=query)
