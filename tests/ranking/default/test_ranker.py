import numpy as np
import pytest

from ontosub.analysis.evaluation import rank_edges
from ontosub.analysis.evaluation_split import split_edges
from ontosub.formats import read
from ontosub.ontology import Edge
from ontosub.ranking.default.network import PRIOR_PATH, load_prior
from ontosub.ranking.default.ranker import DefaultRanker
from ontosub.ranking.training import train_ranker
from ontosub.ranking.weights import load_weights
from ontosub.settings import Settings
from tests.embeddings import synthetic


@pytest.fixture(scope="module")
def ranker(sample_run):
    return train_ranker(sample_run.ontology, Settings()).ranker


def test_scores_do_not_depend_on_batch_composition(ranker):
    batch_scores = ranker.score_classes(np.arange(40, dtype=np.int32))
    np.testing.assert_allclose(ranker.score_classes(np.array([7], np.int32))[0], batch_scores[7], rtol=1e-3)


def test_prior_ranks_hidden_edges_first_without_fine_tuning():
    hidden = [Edge("onion soup", "soup"), Edge("plum cake", "cake")]
    ontology = synthetic.build_food_ontology().without_edges(hidden)
    ranker = DefaultRanker(ontology, train_ranker(ontology, Settings()).ranker.stats, load_prior())
    ranking = ranker.rank_parents(np.array([ontology.class_ids[edge.subject] for edge in hidden], np.int32), 1)
    assert [ontology.edge(subject, parent) for subject, parent, _ in ranking.iter_rows()] == hidden
    assert ranking.scores.min() > 0.5


def test_hidden_edge_mrr_on_a_real_ontology(data):
    ontology = read(data / "formats" / "schemaorg.nt.gz")
    split = split_edges(ontology)
    rank_counts = rank_edges(
        train_ranker(ontology.without_edges(split.valid + split.test), Settings()).ranker, ontology, split.valid
    )
    assert rank_counts.compute_metrics().mrr > 0.5


def test_shipped_weights_match_the_feature_names(ranker):
    assert len(load_weights(PRIOR_PATH, ranker.feature_names)["mean"]) == len(set(ranker.feature_names))
    with pytest.raises(ValueError, match=r"words\.new"):
        load_weights(PRIOR_PATH, [*ranker.feature_names, "words.new"])
    with pytest.raises(ValueError, match="their order"):
        load_weights(PRIOR_PATH, ranker.feature_names[::-1])
