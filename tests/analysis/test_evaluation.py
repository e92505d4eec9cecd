import json
import subprocess
import sys

import msgspec
import numpy as np
import pytest
from msgspec import structs

from ontosub.analysis.evaluation import (
    Evaluation,
    Split,
    evaluate,
    format_table,
    rank_edges,
    read_split,
    split_edges,
    tune_settings,
)
from ontosub.errors import OntoSubError
from ontosub.formats import read
from ontosub.ontology import Edge, build_construct
from ontosub.ranking import training
from ontosub.ranking.paper import forest
from ontosub.settings import Settings
from tests.embeddings.synthetic import build_existential, build_food_ontology, build_ontology, build_subsumption

DISTANCE = Settings(method="distance")


@pytest.fixture(autouse=True)
def small_forest(monkeypatch):
    monkeypatch.setattr(forest, "TREE_COUNT", 30)


@pytest.mark.parametrize("relation", ["subclass", "type"])
@pytest.mark.parametrize("method", ["default", "forest", "distance"])
def test_evaluation_beats_chance_and_round_trips_through_json(method, relation):
    food = build_food_ontology(relation)
    result = evaluate(food, Settings(method=method))
    chance = np.mean(1 / np.arange(1, food.class_count + 1))
    assert result.overall.mrr > 1.5 * chance
    assert result.relation == relation
    assert sum(part.figures.count for part in result.slices) == result.overall.count == len(result.ranks) == 12
    assert tuple(map(food.edge, result.subjects, result.parents, strict=False)) == split_edges(food).test
    assert msgspec.json.decode(msgspec.json.encode(result), type=Evaluation) == result
    assert f"{result.overall.mrr:.3f}" in format_table(result)


def test_tuning_and_training_exclude_hidden_edges(monkeypatch):
    food, sizes, train = build_food_ontology(), [], training.train_ranker
    monkeypatch.setattr(
        training,
        "train_ranker",
        lambda training_ontology, *rest: (
            sizes.append(len(training_ontology.hierarchy)) or train(training_ontology, *rest)
        ),
    )
    evaluate(food, structs.replace(DISTANCE, dim="auto"))
    assert sizes == [42] * 4


def test_slices_follow_training_edges_and_unknown_terms_are_misses():
    test = tuple(Edge(*pair) for pair in ["ba", "xb", "yb", "ax", "ay", "bx", "za"])
    result = evaluate(
        build_ontology("abxy", [build_subsumption("a", "b")]), DISTANCE, split=Split((Edge("a", "b"),), (), test, test)
    )
    counts = {(part.isolated_subject, part.isolated_parent): part.figures.count for part in result.slices}
    assert counts == {(False, False): 1, (True, False): 3, (False, True): 3, (True, True): 0}
    assert [edge_rank is None for edge_rank in result.ranks] == [False] * 6 + [True]


def test_queue_precision_counts_only_test_edges():
    result = evaluate(build_food_ontology("type"), structs.replace(DISTANCE, per_entity=1))
    assert result.queue_precision[0] == (1, 1.0)
    assert result.queue_precision[-1] == (54, pytest.approx(result.overall.count / 54))


def test_queue_precision_excludes_entailed_edges():
    food, split = build_food_ontology(), split_edges(build_food_ontology())
    implied = [
        build_construct("EquivalentClasses", edge.parent, build_existential("is", edge.parent)) for edge in split.hidden
    ]
    implied += [build_subsumption(edge.subject, build_existential("is", edge.parent)) for edge in split.hidden]
    defined = structs.replace(food, axioms=food.axioms + tuple(dict.fromkeys(implied)))
    assert any(precision for _, precision in evaluate(food, DISTANCE, split=split).queue_precision)
    assert not any(precision for _, precision in evaluate(defined, DISTANCE, split=split).queue_precision)


def test_self_prediction_is_perfect_by_distance_and_low_without_self_matching():
    assert evaluate(build_food_ontology(), DISTANCE).self_prediction == pytest.approx(1)
    assert evaluate(build_food_ontology(), Settings(method="forest", self_matching=False)).self_prediction < 0.3


def test_auto_selects_the_best_validation_settings():
    food, split = build_food_ontology(), split_edges(build_food_ontology())

    def compute_mrr(settings):
        return (
            rank_edges(training.train_ranker(food.without_edges(split.hidden), settings).ranker, food, split.valid)
            .compute_metrics()
            .mrr
        )

    grid = [Settings(method="forest", dim=dim, self_matching=on) for dim in (50, 100, 200) for on in (True, False)]
    assert tune_settings(food, Settings(method="forest", dim="auto", self_matching="auto")) == max(
        grid, key=compute_mrr
    )


@pytest.mark.parametrize("axioms", [[], [build_subsumption("a", "b")]])
def test_too_few_edges_raise_an_error(axioms):
    tiny = build_ontology("abc", axioms)
    assert tune_settings(tiny, Settings(method="forest", dim="auto", self_matching="auto")) == Settings(method="forest")
    with pytest.raises(OntoSubError, match="too few"):
        evaluate(tiny, DISTANCE)


@pytest.mark.parametrize("method", ["default", "forest"])
def test_metrics_match_an_independent_scorer(method, data, tmp_path):
    def run_scorer(*args):
        return json.loads(subprocess.check_output([sys.executable, data.parent / "bench" / "yardstick.py", *args]))

    run_scorer("split", data / "formats" / "pizza.owl", tmp_path)
    training_ontology, settings = read(tmp_path / "train.nt"), Settings(method=method)
    ranking = training.train_ranker(training_ontology, settings).ranker.rank_parents(
        np.arange(training_ontology.class_count, dtype=np.int32), training_ontology.class_count
    )
    rows = [
        f"{training_ontology.entities[s].iri}\t{training_ontology.entities[p].iri}\t{score}\n"
        for s, p, score in zip(*ranking, strict=True)
    ]
    (tmp_path / "s.tsv").write_text("subject\tparent\tscore\n" + "".join(rows))
    reference = run_scorer("score", tmp_path, tmp_path / "s.tsv")
    actual = evaluate(training_ontology, settings, split=read_split(tmp_path, training_ontology)).overall
    expected = [reference[key] for key in ("pairs", "mrr", "hits@1", "hits@5", "hits@10")]
    assert structs.astuple(actual) == pytest.approx(expected, abs=0.001)
