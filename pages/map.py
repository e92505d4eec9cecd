"""Map: the t-SNE layout of one or two embeddings."""

import streamlit as st

from ontosub.ui import escaping
from ontosub.ui.entities.widgets import get_statistics
from ontosub.ui.map import sidebar, widgets
from ontosub.ui.panel import render_panel

statistics = get_statistics()

with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="map-toolbar"):
    escaping.render_heading("Map")
    options = widgets.render_toolbar(statistics)
selected_id, region_ids = options.layers.selected_id, options.layers.region_ids

left, right = st.columns([7, 3] if len(options.embedding_names) > 1 else [3, 2], gap="small")
map_container = left.container(gap="xsmall")
columns = map_container.columns(len(options.embedding_names), gap="xsmall")
maps = []
for embedding_name, column in zip(options.embedding_names, columns, strict=True):
    with column:
        maps.append(widgets.request_map(statistics.review, embedding_name))

with right:
    sidebar.render_search(statistics.review)
    if options.color_mode == widgets.SUPERCLASS_MODE:
        sidebar.render_superclass_picker(statistics)
    if selected_id is not None:
        sidebar.render_entity(statistics, selected_id, maps[0], has_region=region_ids is not None)
    elif region_ids is not None:
        sidebar.render_region(statistics, region_ids)
    else:
        render_panel("map_guide", "guide", count=len(statistics.ontology.entities))

# The maps are rendered last, so that the sidebar responds without waiting for them.
with map_container:
    widgets.render_maps(statistics, options, maps, columns)
