"""The Plotly figures of the Evaluation page."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go
from plotly.colors import hex_to_rgb

from ontosub.analysis.evaluation import Evaluation
from ontosub.embeddings.neighbors import Vectors
from ontosub.ui.entities.coloring import GRAY, PALETTE
from ontosub.ui.entities.statistics import EntityStatistics
from ontosub.ui.escaping import format_count
from ontosub.ui.evaluation.summary import METHOD_LABELS, Ablation, format_slice, format_trial, list_nonempty_slices

_LAYOUT = {
    "height": 290,
    "margin": {"t": 0, "b": 0},
    "showlegend": True,
    "legend": {"orientation": "h", "traceorder": "normal", "y": 1, "yanchor": "bottom"},
}


def get_trial_color(evaluation: Evaluation) -> str:
    """Return the color of `evaluation`, which depends only on its method and on self-matching."""
    color = PALETTE[list(METHOD_LABELS).index(evaluation.settings.method)]
    return color if evaluation.settings.self_matching else "rgba({}, {}, {}, 0.45)".format(*hex_to_rgb(color))


def plot_slices(evaluations: Sequence[Evaluation]) -> go.Figure:
    """Plot the MRR of each of `evaluations` by isolation slice."""
    bars = [
        go.Bar(
            x=[
                f"{format_slice(s)}<br>{format_count(s.figures.count, 'edge')}"
                for s in list_nonempty_slices(evaluation)
            ],
            y=[slice_.figures.mrr for slice_ in list_nonempty_slices(evaluation)],
            name=format_trial(evaluation.settings),
            marker_color=get_trial_color(evaluation),
            texttemplate="%{y:.2f}" if len(evaluations) < 5 else None,
            textposition="outside",
            hovertemplate="%{fullData.name}: %{y:.3f}<extra></extra>",
        )
        for evaluation in evaluations
    ]
    axes = {"xaxis": {"fixedrange": True}, "yaxis": {"title": "MRR", "range": [0, 1.1], "fixedrange": True}}
    return go.Figure(bars, _LAYOUT | axes)


def plot_precision(evaluations: Sequence[Evaluation]) -> go.Figure:
    """Plot the precision of each of `evaluations` against the depth of the queue."""
    lines = [
        go.Scatter(
            x=[depth for depth, _ in evaluation.queue_precision],
            y=[precision for _, precision in evaluation.queue_precision],
            name=format_trial(evaluation.settings),
            mode="lines",
            line_color=get_trial_color(evaluation),
            hovertemplate="%{fullData.name}: %{y:.0%} of the first %{x:,}<extra></extra>",
        )
        for evaluation in evaluations
    ]
    axes = {
        "xaxis": {"title": "Suggestions from the top", "type": "log", "dtick": 1, "fixedrange": True},
        "yaxis": {"title": "Precision", "range": [0, 1.05], "tickformat": ".0%", "fixedrange": True},
    }
    return go.Figure(lines, _LAYOUT | axes)


def plot_top_hits(statistics: EntityStatistics, ablation: Ablation, positions: Vectors) -> go.Figure:
    """Plot the paper's Figure 6: parent minus subject in `positions` (entities, 2), for the top hits of `ablation`."""
    styles = ("First either way", PALETTE[2]), ("First only with it", PALETTE[1]), ("First only without it", GRAY)
    traces = []
    for (name, color), edge_indexes in zip(styles, ablation.partition_top_hits(), strict=True):
        subject_ids, parent_ids = np.array([ablation.enabled.subjects, ablation.enabled.parents])[:, edge_indexes]
        x, y = (positions[parent_ids] - positions[subject_ids]).T
        marker = {"color": color, "size": 8 if len(ablation.enabled.ranks) < 500 else 4, "opacity": 0.8}
        texts = statistics.format_edges(subject_ids, parent_ids)
        traces.append(go.Scatter(x=x, y=y, name=name, mode="markers", marker=marker, hovertext=texts, hoverinfo="text"))
    axis = {"showticklabels": False, "showgrid": False, "zeroline": True, "zerolinecolor": GRAY, "zerolinewidth": 0.5}
    return go.Figure(traces, _LAYOUT | {"xaxis": axis, "yaxis": axis | {"scaleanchor": "x"}})
