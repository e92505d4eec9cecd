"""Isolated entities: the terms without an asserted parent, and their candidate parents."""

import streamlit as st

from ontosub.ui import escaping, pickers
from ontosub.ui.entities import widgets as entities
from ontosub.ui.isolated import widgets
from ontosub.ui.isolated.rows import build_rows, group_rows, summarize_lists

statistics = entities.get_statistics()
rows = build_rows(statistics)
lists = group_rows(rows)

escaping.render_heading("Isolated entities", summarize_lists(lists))
list_name = widgets.select_list(statistics, lists)

left, right = st.columns(2, gap="medium")
with left, st.container(gap="xsmall"):
    visible_rows = group_rows(rows, pickers.get_selected_id(statistics.ontology)).get(list_name, [])
    cursor = widgets.render_list(statistics, list_name, visible_rows)
    widgets.render_branch_chart(statistics, lists.get(list_name, []))
if (entity_id := cursor.selected_id) is not None:
    with right:
        widgets.render_selection(statistics, entity_id, rows, cursor)
        tabs = [entities.PARENTS_TAB, entities.CHILDREN_TAB, entities.NEIGHBORS_TAB]
        entities.render_related_entities(statistics, entity_id, statistics.unit_vectors, tabs)
