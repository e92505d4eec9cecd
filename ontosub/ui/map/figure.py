"""Builds the map's Plotly figure. Traces without a color inherit the page's text color."""

import textwrap
from typing import NamedTuple

import numpy as np
import plotly.graph_objects as go

from ontosub.analysis.entity_map import EntityMap
from ontosub.embeddings.neighbors import find_nearest_neighbors
from ontosub.ontology import Ids
from ontosub.ui.entities.coloring import GRAY, Coloring, format_plot_label
from ontosub.ui.entities.statistics import EntityStatistics

MAX_EDGES = 300
"""More lines would occlude the points."""


class Layers(NamedTuple):
    """The selection and overlays of a map, and the names of its hidden groups."""

    selected_id: int | None = None
    region_ids: Ids | None = None
    show_edges: bool = False
    show_isolated: bool = False
    hidden_groups: tuple[str, ...] = ()


def build_map_figure(
    statistics: EntityStatistics, entity_map: EntityMap, coloring: Coloring, layers: Layers, title: str = ""
) -> go.Figure:
    """Plot `entity_map` with WebGL, grouped by `coloring`. Each point's ``customdata`` is its entity id."""
    positions = entity_map.positions
    marker_size = float(np.clip(38 / max(len(positions), 1) ** 0.25, 2, 13))
    traces, annotations = [], []
    for name, color, member_ids in coloring.iter_groups():
        if name in layers.hidden_groups:
            continue
        trace = _build_scatter(statistics, positions, member_ids, format_plot_label(name))
        marker = {"color": color, "size": marker_size, "opacity": 0.45 if color == GRAY else 0.85}
        traces.append(trace.update(marker=marker, meta="terms", showlegend=False))
        if layers.region_ids is not None:
            selected_indexes = np.flatnonzero(np.isin(member_ids, layers.region_ids)).tolist()
            trace.update(selectedpoints=selected_indexes, selected_marker_opacity=1, unselected_marker_opacity=0.15)
        if coloring.is_clustering:
            text = "<br>".join(map(format_plot_label, textwrap.wrap(name, 18, max_lines=4, placeholder=" …")))
            x, y = _find_densest_point(positions[member_ids]).tolist()
            annotations.append({"x": x, "y": y, "text": text, "name": "cluster", "font": {"weight": 600}})
    if layers.show_edges:
        traces += _build_edge_traces(statistics, positions, layers.region_ids)
    if layers.show_isolated:
        trace = _build_scatter(statistics, positions, statistics.list_isolated_ids(), "Isolated")
        traces.append(trace.update(marker={"symbol": "diamond-open", "size": marker_size + 6}))
    if layers.selected_id is not None:
        neighbor_ids = np.array(
            [id_ for id_, _ in find_nearest_neighbors(entity_map.directions, layers.selected_id)], np.int32
        )
        trace = _build_scatter(statistics, positions, neighbor_ids, "Nearest neighbours")
        traces.append(trace.update(marker={"symbol": "circle-open", "size": marker_size + 6}))
        x, y = positions[layers.selected_id].tolist()
        text = format_plot_label(statistics.get_label(layers.selected_id), 50)
        annotations.append({"x": x, "y": y, "text": text, "name": "selection"})

    # Fixed axis ranges keep the points in position when a layer is toggled.
    minimum, maximum = positions.min(axis=0, initial=0) - 0.08, positions.max(axis=0, initial=0) + 0.08
    layout = {
        "template": {},  # The browser adds the page's theme.
        "annotations": annotations,
        "xaxis": {"visible": False, "range": [minimum[0], maximum[0]]},
        "yaxis": {"visible": False, "range": [minimum[1], maximum[1]]},
        "margin": {"l": 4, "r": 4, "t": 24, "b": 4},
        "legend": {"orientation": "h", "y": 0, "yanchor": "bottom", "itemsizing": "constant"},
        "title": {"text": title, "x": 0.02, "y": 0.975, "font": {"size": 14}},
        "showlegend": True,
        "dragmode": "lasso",
    }
    return go.Figure(traces, layout)


def build_region_table(statistics: EntityStatistics, region_ids: Ids) -> tuple[list[int], dict[str, list]]:
    """Return `region_ids` sorted by descending suggestion score, and the table columns in that order."""
    placements = dict(zip(region_ids.tolist(), statistics.get_placements(region_ids), strict=True))
    entity_ids = sorted(
        placements, key=lambda id_: (-(placements[id_].score or 0), statistics.get_label(id_).casefold())
    )
    return entity_ids, {
        "Term": statistics.get_labels(entity_ids),
        "Likeliest parent": [" · ".join(statistics.get_labels(placements[id_].parent_ids)) for id_ in entity_ids],
        "Score": [placements[id_].score for id_ in entity_ids],
    }


def _build_scatter(
    statistics: EntityStatistics, positions: np.ndarray, entity_ids: np.ndarray, name: str
) -> go.Scattergl:
    return go.Scattergl(
        x=positions[entity_ids, 0],
        y=positions[entity_ids, 1],
        customdata=entity_ids.astype(np.int32),
        hovertext=statistics.hover_texts[entity_ids],
        hovertemplate="<b>%{hovertext}</b><br>%{fullData.name}<extra></extra>",
        mode="markers",
        name=name,
    )


def _build_edge_traces(
    statistics: EntityStatistics, positions: np.ndarray, region_ids: Ids | None
) -> list[go.Scattergl]:
    """Return the lines of the best open suggestions for `region_ids`, and markers with hover text at their subjects."""
    queue, open_rows = statistics.review.get_queue(), statistics.list_open_rows(region_ids)
    subject_ids, parent_ids = queue.rows.subjects[open_rows[:MAX_EDGES]], queue.rows.parents[open_rows[:MAX_EDGES]]
    name = "Suggested edges" if len(open_rows) <= MAX_EDGES else f"The best {MAX_EDGES} suggested edges"
    separators = np.full((len(subject_ids), 2), np.nan)
    x, y = np.stack([positions[subject_ids], positions[parent_ids], separators], axis=1).reshape(-1, 2).T
    lines = go.Scattergl(x=x, y=y, mode="lines", line={"width": 1}, opacity=0.5, hoverinfo="skip")
    markers = _build_scatter(statistics, positions, subject_ids, "Suggested edge")
    markers.update(hovertext=statistics.format_edges(subject_ids, parent_ids), marker={"size": 4})
    return [lines.update(name=name, legendgroup="edges"), markers.update(legendgroup="edges", showlegend=False)]


def _find_densest_point(points: np.ndarray) -> np.ndarray:
    """Return the row of `points` (n, 2) with the highest kernel density. The centroid may lie between two groups."""
    sample = points[:: 1 + len(points) // 200]
    return sample[np.exp(-30 * ((sample[:, None] - sample) ** 2).sum(axis=2)).sum(axis=1).argmax()]
