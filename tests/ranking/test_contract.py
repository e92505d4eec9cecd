"""The contract of every registered ranker."""

from typing import get_args

import numpy as np
import pytest

from ontosub import OntoSubError, Settings
from ontosub.ranking.paper import forest
from ontosub.ranking.training import RANKERS, train_ranker
from ontosub.settings import Method
from tests.embeddings.synthetic import build_food_ontology


def test_settings_accept_exactly_the_registered_names():
    assert set(get_args(Method)) == set(RANKERS)
    with pytest.raises(OntoSubError, match="no method named 'forrest'"):
        Settings(method="forrest")


@pytest.mark.parametrize("method", RANKERS)
def test_ranking_is_the_sorted_top_of_the_class_scores(method, monkeypatch):
    monkeypatch.setattr(forest, "TREE_COUNT", 10)
    ontology = build_food_ontology()
    ranker, subjects = train_ranker(ontology, Settings(method=method, dim=16)).ranker, np.arange(66, dtype=np.int32)
    scores, ranking = ranker.score_classes(subjects), ranker.rank_parents(subjects, 3)
    is_excluded = ontology.hierarchy.parent_matrix.toarray() | np.eye(66, dtype=bool)
    assert np.array_equal(np.isneginf(scores), is_excluded)
    assert 0 <= scores[~is_excluded].min() < scores.max() <= 1
    assert np.array_equal(ranking.subjects, subjects.repeat(3))
    np.testing.assert_allclose(ranking.scores, scores[ranking.subjects, ranking.parents], atol=1e-5)
    np.testing.assert_allclose(ranking.scores.reshape(-1, 3), -np.sort(-scores)[:, :3], atol=1e-5)
    assert len(ranker.rank_parents(subjects[:0], 3).scores) == 0
