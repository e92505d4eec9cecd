import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.special import expit

from ontosub.embeddings import embed
from ontosub.ranking.paper import forest, ranker, train_vector_ranker
from ontosub.settings import Settings
from tests.embeddings.synthetic import build_food_ontology, build_ontology

METHODS = ["forest", "mlp", "logistic", "svc", "distance"]


@pytest.fixture(autouse=True)
def small_forest(monkeypatch):
    monkeypatch.setattr(forest, "TREE_COUNT", 30)


def fit_ranker(source, method):
    return train_vector_ranker(source, embed(source, "inme", dim=16).entities, Settings(method=method))


@pytest.mark.parametrize("relation", ["subclass", "type"])
@pytest.mark.parametrize("method", METHODS)
def test_ranking_does_not_depend_on_block_size(method, relation, monkeypatch):
    food = build_food_ontology(relation)
    model, all_ids = fit_ranker(food, method), np.arange(len(food.entities), dtype=np.int32)
    scores = model.score_classes(all_ids)
    is_excluded = food.hierarchy.parent_matrix.toarray() | np.eye(len(all_ids), dtype=bool)
    assert np.array_equal(np.isneginf(scores), is_excluded[:, : food.class_count])
    assert 0 <= scores[np.isfinite(scores)].min() < scores.max() <= 1
    assert np.array_equal(scores, fit_ranker(food, method).score_classes(all_ids))

    monkeypatch.setattr(ranker, "_BLOCK_ROWS", 25)
    monkeypatch.setattr(ranker, "_BLOCK_COLUMNS", 4)
    ranking = model.rank_parents(all_ids[::-1], 3)
    assert np.array_equal(ranking.subjects, all_ids[::-1].repeat(3))
    np.testing.assert_allclose(ranking.scores, scores[ranking.subjects, ranking.parents], atol=1e-5)
    np.testing.assert_allclose(ranking.scores.reshape(-1, 3), -np.sort(-scores[::-1])[:, :3], atol=1e-5)


@pytest.mark.parametrize("method", ["forest", "mlp", "distance"])
def test_hidden_parents_rank_first(method):
    food = build_food_ontology("type")
    subjects, parents = (ids[::7] for ids in food.hierarchy.edges)
    training_ontology = food.without_edges([food.edge(*pair) for pair in zip(subjects, parents, strict=True)])
    assert (fit_ranker(training_ontology, method).rank_parents(subjects, 1).parents == parents).mean() > 0.7


@pytest.mark.parametrize("method", ["mlp", "logistic", "svc"])
def test_scores_match_scikit_learn(method):
    fitted = fit_ranker(build_food_ontology(), method)
    vectors, model = fitted.vectors[:9], fitted.model
    scaled = model.scaler.transform(vectors)
    pairs = np.hstack([scaled.repeat(9, axis=0), np.tile(scaled, (9, 1))])
    expected = (
        expit(model.model.decision_function(pairs)) if method == "svc" else model.model.predict_proba(pairs)[:, 1]
    )
    np.testing.assert_allclose(model(vectors, vectors).ravel(), expected, atol=1e-5)


def test_distance_is_euclidean():
    fitted = fit_ranker(build_food_ontology(), "distance")
    vectors = fitted.vectors
    np.testing.assert_allclose(fitted.model(vectors, vectors), 1 / (1 + cdist(vectors, vectors)), atol=1e-5)


def test_count_may_exceed_the_number_of_classes():
    flat = fit_ranker(build_ontology("ab"), "distance")
    assert flat.rank_parents(np.arange(2, dtype=np.int32), 10).parents.tolist() == [1, 0]
    assert len(flat.rank_parents(np.zeros(0, np.int32), 10).parents) == 0
