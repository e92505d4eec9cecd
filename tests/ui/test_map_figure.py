import numpy as np
import pytest

from ontosub.analysis.entity_map import compute_entity_map
from ontosub.ontology import Entity, Ontology
from ontosub.review.actions import Decision
from ontosub.ui.entities.coloring import Coloring, color_by_superclass
from ontosub.ui.map.figure import Layers, build_map_figure, build_region_table
from tests.review.kitchen import build_key


@pytest.fixture
def entity_map(statistics):
    return compute_entity_map(
        statistics.ontology, np.random.default_rng(0).normal(size=(len(statistics.ontology.entities), 4))
    )


def build_traces(statistics, entity_map, coloring=None, **layers):
    return {
        t.name: t
        for t in build_map_figure(statistics, entity_map, coloring or statistics.branch_coloring, Layers(**layers)).data
    }


def test_every_entity_is_plotted_once_at_its_position(statistics, entity_map):
    traces = build_map_figure(
        statistics, entity_map, Coloring(entity_map.clusters, entity_map.cluster_names, True), Layers()
    ).data
    entities = np.concatenate([trace.customdata for trace in traces])
    assert sorted(entities) == list(range(len(statistics.ontology.entities)))
    assert np.array_equal(np.concatenate([trace.x for trace in traces]), entity_map.positions[entities, 0])
    assert {trace.type for trace in traces} == {"scattergl"}


def test_chosen_superclasses_colour_their_descendants_inferred_ones_too(statistics, entity_map, ids):
    traces = build_traces(
        statistics, entity_map, color_by_superclass(statistics.ontology, statistics.hierarchy, [ids["knife"]])
    )
    assert set(traces["knife"].hovertext) == {"knife", "cleaver", "&lt;b&gt;chopper&lt;/b&gt;"}
    assert list(traces) == ["Other", "knife"]


def test_the_edge_overlay_shows_what_is_still_open_in_the_region(statistics, entity_map, ids):
    statistics.review.record_decision(Decision(build_key("BreadKnife", "Knife"), "rejected"))
    traces = build_traces(
        statistics, entity_map, show_edges=True, region_ids=np.array([ids["bread knife"], ids["crème brûlée"]])
    )
    assert list(traces["Suggested edge"].hovertext) == ["crème brûlée → food"]
    assert list(traces["Suggested edges"].y[:2]) == list(entity_map.positions[[ids["crème brûlée"], ids["food"]], 1])


def test_the_isolated_overlay_shows_terms_in_no_edge(statistics, entity_map):
    labels = statistics.get_labels(build_traces(statistics, entity_map, show_isolated=True)["Isolated"].customdata)
    assert set(labels) == {"cheese knife", "crème brûlée", "old faithful"}


def test_a_hidden_group_is_not_drawn(statistics, entity_map, ids):
    coloring = color_by_superclass(statistics.ontology, statistics.hierarchy, [ids["knife"]])
    assert list(build_traces(statistics, entity_map, coloring, hidden_groups=("Other",))) == ["knife"]


def test_classes_with_equal_labels_get_distinct_group_names():
    ontology = Ontology((Entity("x:a", "class", "bank"), Entity("x:b", "class", "bank"), Entity("x:c", "class", "cup")))
    assert color_by_superclass(ontology, ontology.hierarchy, [0, 1, 2]).group_names == [
        "bank (x:a)",
        "bank (x:b)",
        "cup",
    ]


def test_a_region_lists_its_best_suggestions_first(statistics, ids):
    entities, columns = build_region_table(
        statistics, np.array([ids["bread"], ids["crème brûlée"], ids["bread knife"]])
    )
    assert statistics.get_labels(entities) == columns["Term"] == ["bread knife", "crème brûlée", "bread"]
    assert columns["Likeliest parent"] == ["knife", "food", ""]
