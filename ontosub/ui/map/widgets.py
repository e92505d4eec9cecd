"""The toolbar and the maps of the Map page. Their state is stored in the URL."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ontosub.analysis.entity_map import EntityMap
from ontosub.embeddings import EMBEDDINGS
from ontosub.jobs.kinds.map import load_map
from ontosub.storage.jobs import Job
from ontosub.storage.project_review import ProjectReview
from ontosub.ui import pickers, progress
from ontosub.ui.entities.coloring import GRAY, Coloring, color_by_superclass
from ontosub.ui.entities.statistics import EntityStatistics
from ontosub.ui.map.component import render_figure
from ontosub.ui.map.figure import Layers, build_map_figure
from ontosub.ui.map.sidebar import get_region_ids, get_superclass_ids, select_region
from ontosub.ui.panel import render_panel

BRANCH_MODE, SUPERCLASS_MODE, CLUSTER_MODE = "Top branch", "Superclasses", "Cluster"
_EDGE_OVERLAY, _ISOLATED_OVERLAY = "Suggested edges", "Isolated entities"
_EMBEDDING_HELP = (
    "What counts as alike. `inme`, `come` and `word2vec` go by the words of labels and annotations, and the others "
    "use the axioms. One that this run did not use is trained first, in the background."
)


class MapOptions(NamedTuple):
    """The state of the toolbar and the URL."""

    embedding_names: list[str]
    color_mode: str
    layers: Layers


def render_toolbar(statistics: EntityStatistics) -> MapOptions:
    """Render the controls for the color mode, the overlays and the embeddings, and return their state."""
    names = list(dict.fromkeys([*statistics.review.run.vectors, *EMBEDDINGS]))
    has_branches = statistics.branch_coloring.group_names
    modes = [BRANCH_MODE, SUPERCLASS_MODE, CLUSTER_MODE] if has_branches else [CLUSTER_MODE, SUPERCLASS_MODE]
    kwargs: dict[str, Any] = {"bind": "query-params", "label_visibility": "collapsed"}
    st.caption("Colour by", width="content")
    color_mode = st.segmented_control("Colour by", modes, default=modes[0], required=True, key="colour", **kwargs)
    st.caption("Overlay", width="content")
    overlays = st.pills("Overlay", [_EDGE_OVERLAY, _ISOLATED_OVERLAY], selection_mode="multi", key="overlay", **kwargs)
    st.caption("Embedding", width="content", help=_EMBEDDING_HELP)
    first = st.selectbox("Embedding", names, key="embedding", width=160, **kwargs)
    second = st.selectbox("Compare with", names, None, key="beside", width=160, placeholder="Compare with", **kwargs)
    layers = Layers(
        pickers.get_selected_id(statistics.ontology),
        get_region_ids(statistics.review),
        _EDGE_OVERLAY in overlays,
        _ISOLATED_OVERLAY in overlays,
        tuple(st.query_params.get_all("hide")),
    )
    return MapOptions(list(dict.fromkeys(filter(None, [first, second]))), color_mode or modes[0], layers)


def request_map(review: ProjectReview, embedding_name: str) -> EntityMap | None:
    """Return the map of `embedding_name`. Until it exists, queue its job and render the job's progress."""
    job = review.workspace.jobs.request_job(review.job, "map", embedding_name)
    if not progress.monitor_job(job, f"Drawing the map of {embedding_name}"):
        st.caption("This is done once, in the background. You can go on reviewing meanwhile." if job.is_active else "")
        return None
    return progress.load_job_result(job, lambda job: _load_cached_map(job.id, job, review))


@st.cache_resource(max_entries=4, show_spinner=False)
def _load_cached_map(job_id: str, _job: Job, _review: ProjectReview) -> EntityMap:
    return load_map(_job, _review.ontology)


def render_maps(
    statistics: EntityStatistics,
    options: MapOptions,
    maps: Sequence[EntityMap | None],
    columns: Sequence[DeltaGenerator],
) -> None:
    """Render each finished one of `maps` in its one of `columns`, and then their common legend."""
    review = statistics.review
    if (first_map := next(filter(None, maps), None)) is None:
        return
    # All maps use the groups of the first, so that a color means the same entities in each.
    coloring = _get_coloring(statistics, first_map, options.color_mode)
    for name, entity_map, column in zip(options.embedding_names, maps, columns, strict=True):
        if entity_map:
            figure = build_map_figure(statistics, entity_map, coloring, options.layers, name)
            key = f"map-{review.job.id}-{name}-{len(maps)}"
            with column:
                render_figure(
                    figure, key, partial(pickers.select_entity, review.ontology), partial(select_region, review)
                )

    def toggle_group(name: str) -> None:
        st.query_params["hide"] = sorted({*options.layers.hidden_groups} ^ {name})

    groups = sorted(coloring.iter_groups(), key=lambda group: group[1] == GRAY)
    render_panel("map_legend", "legend", toggle_group, groups=groups, hidden_groups=options.layers.hidden_groups)


def _get_coloring(statistics: EntityStatistics, entity_map: EntityMap, color_mode: str) -> Coloring:
    if color_mode == SUPERCLASS_MODE:
        return color_by_superclass(statistics.ontology, statistics.hierarchy, get_superclass_ids(statistics.ontology))
    if color_mode == CLUSTER_MODE:
        return Coloring(entity_map.clusters, entity_map.cluster_names, is_clustering=True)
    return statistics.branch_coloring
