import numpy as np

from ontosub.analysis.clusters import cluster_positions, find_covering_classes, name_clusters
from ontosub.ontology import Hierarchy


def test_separate_groups_become_clusters_numbered_from_the_largest():
    groups = np.repeat([2, 0, 1], [4, 8, 6])
    positions = np.array([[0, 0], [1, 0], [0, 1]])[groups] + np.random.default_rng(0).normal(size=(18, 2)) / 100
    assert cluster_positions(positions.astype("f4")).tolist() == groups.tolist()


def test_a_cluster_gets_the_class_that_covers_it_and_not_the_root():
    # Class 0 is the root, 1 and 5 have three children each, and 9 to 11 are unrelated leaves.
    hierarchy = Hierarchy(12, range(1, 12), [0, 1, 1, 1, 0, 5, 5, 5, 0, 0, 0])
    assert find_covering_classes(hierarchy, np.array([0, 0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2])) == {0: 1, 1: 5}


def test_a_class_covers_only_one_cluster():
    assert find_covering_classes(Hierarchy(9, range(1, 9), [0] * 8), np.repeat([0, 1], [5, 4])) == {0: 0}


def test_names_skip_words_that_every_cluster_has():
    labels = ["process of cell growth", "process of cell death", "process of lipid transport", "lipid storage process"]
    assert name_clusters(labels, np.array([0, 0, 1, 1]), word_count=1) == ("cell", "lipid")


def test_cluster_names_support_any_script_and_default_to_the_index():
    assert name_clusters(["细胞", "细菌", "…", "7"], np.array([0, 0, 1, 2]), word_count=1) == ("细", "cluster 2", "7")
