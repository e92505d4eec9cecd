import numpy as np
import pytest

from ontosub import Settings, read, run
from ontosub.analysis.evaluation import split_edges
from ontosub.ranking.acceptance.model import load_model
from ontosub.ranking.acceptance.ranker import CalibratedRanker
from ontosub.ranking.training import train_ranker
from ontosub.suggestion import TIER_THRESHOLDS
from tests.embeddings import synthetic

MISPLACED = ["cloudy apple juice", "imitation apple juice", "apple juice carton", "sweet cloudy juice"]


def build_ranker(rename=str):
    """Rank foods in three levels, with `MISPLACED` directly under juice."""
    edges = [axiom.args for axiom in synthetic.build_food_ontology().axioms]
    edges += [(f"{state} {food}", food) for food, _ in edges for state in ("fresh", "frozen")]
    edges += [(name, "juice") for name in MISPLACED]
    edges += [(name, "apple juice") for name in ("thick cloudy juice", "dark cloudy juice", "pale cloudy juice")]
    names = {rename(name) for edge in edges for name in edge}
    trained = train_ranker(
        synthetic.build_ontology(names, [synthetic.build_subsumption(*map(rename, edge)) for edge in edges]), Settings()
    )
    return CalibratedRanker(trained.ranker, trained.classification)


def get_score(ranker, subject, parent):
    ids = ranker.ontology.class_ids
    return ranker.score_classes(np.array([ids[subject]], np.int32))[0, ids[parent]]


@pytest.fixture(scope="module")
def ranker():
    return build_ranker()


def test_parent_that_the_label_implies_is_queued(ranker):
    assert get_score(ranker, "cloudy apple juice", "apple juice") > TIER_THRESHOLDS["possible"]


@pytest.mark.parametrize("subject", MISPLACED[1:])
def test_privative_headless_or_unsupported_label_scores_lower(ranker, subject):
    assert get_score(ranker, subject, "apple juice") < get_score(ranker, "cloudy apple juice", "apple juice") - 0.1


def test_head_initial_labels_are_queued():
    ranker = build_ranker(lambda name: " ".join(name.split()[::-1]))
    assert get_score(ranker, "juice apple cloudy", "juice apple") > TIER_THRESHOLDS["possible"]


def test_score_does_not_depend_on_batch_composition(ranker):
    batch_scores = ranker.score_classes(np.arange(40, dtype=np.int32))
    np.testing.assert_allclose(ranker.score_classes(np.array([7], np.int32))[0], batch_scores[7], rtol=1e-3)


def test_shipped_weights_match_the_feature_names(ranker):
    shortlist, _ = ranker.build_shortlist(np.arange(40, dtype=np.int32))
    assert load_model(tuple(shortlist.feature_names)).coefficients.shape == (2 * len(shortlist.feature_names),)
    with pytest.raises(ValueError, match="must be rebuilt"):
        load_model(tuple(shortlist.feature_names[:-1]))


def test_finished_ontology_gets_no_likely_suggestion(data):
    assert "likely" not in {suggestion.tier for suggestion in run(read(data / "formats" / "pizza.owl")).suggestions}


def test_most_gaps_of_an_incomplete_ontology_are_queued(data):
    ontology = read(data / "formats" / "symp.obo")
    hidden = split_edges(ontology).hidden
    queued = {suggestion.edge for suggestion in run(ontology.without_edges(hidden)).suggestions}
    assert len(queued.intersection(hidden)) > 0.7 * max(len(hidden), len(queued))
