import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.ensemble import RandomForestClassifier

from ontosub.ranking.paper.bitset_forest import LEVEL_COUNT, TILE_SIZE, BitsetForest


def assert_same_as_predict_proba(subjects, parents, dim, levels, seed):
    random = np.random.default_rng(seed)
    features = random.integers(levels, size=(300, 2 * dim))
    forest = RandomForestClassifier(1 + seed % 9, random_state=seed).fit(features, np.arange(300) % 3 == 0)
    subject_codes, parent_codes = (
        random.integers(LEVEL_COUNT, size=(rows, dim), dtype=np.uint8) for rows in (subjects, parents)
    )
    pairs = np.hstack([subject_codes.repeat(parents, axis=0), np.tile(parent_codes, (subjects, 1))])
    expected = forest.predict_proba(pairs)[:, 1].reshape(subjects, parents)
    np.testing.assert_allclose(
        BitsetForest.from_estimators(forest.estimators_).score_pairs(subject_codes, parent_codes), expected, atol=1e-6
    )


@settings(max_examples=25)
@given(
    st.integers(1, 130),
    st.integers(1, 130),
    st.integers(1, 4),
    st.sampled_from([1, 2, LEVEL_COUNT]),
    st.integers(0, 99),
)
def test_scores_match_predict_proba_with_impure_leaves_and_stumps(subjects, parents, dim, levels, seed):
    assert_same_as_predict_proba(subjects, parents, dim, levels, seed)


@pytest.mark.parametrize("shape", [(TILE_SIZE + 1, 3), (3, 2 * TILE_SIZE), (70, TILE_SIZE - 1)])
def test_scores_match_predict_proba_across_tiles(shape):
    assert_same_as_predict_proba(*shape, dim=3, levels=LEVEL_COUNT, seed=7)
