import numpy as np
import pytest

from ontosub.analysis.evaluation_clusters import cluster_classes
from ontosub.embeddings import embed
from ontosub.errors import OntoSubError
from ontosub.formats import read
from tests.embeddings.synthetic import KINDS, build_food_ontology, build_ontology


def test_separable_vectors_score_one_and_noise_scores_zero():
    food = build_food_ontology()
    noise = np.random.default_rng(0).normal(size=(len(food.entities), 6))
    kinds = np.eye(6)[[KINDS.index(entity.label.split()[-1]) for entity in food.entities]]
    separable, noisy = cluster_classes(food, kinds + noise / 100), cluster_classes(food, noise)
    assert (separable.agreement, separable.separation) == pytest.approx((1, 1), abs=0.05)
    assert abs(noisy.agreement) < 0.1
    assert noisy.separation < 0.3


def test_flat_ontology_raises_an_error():
    with pytest.raises(OntoSubError, match="branches"):
        cluster_classes(build_ontology("abc"), np.eye(3))


def test_node2vec_recovers_ekaw_branches(data):
    ekaw = read(data / "paper" / "ekaw.owl")
    assert cluster_classes(ekaw, embed(ekaw, "owl2vec-node2vec").entities).agreement > 0.3
