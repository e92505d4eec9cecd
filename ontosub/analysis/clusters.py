"""Clusters a map, and names each cluster after a covering class or its distinctive words."""

from collections import Counter
from collections.abc import Sequence
from math import log, sqrt

import numpy as np

from ontosub.embeddings.neighbors import Vectors
from ontosub.ontology import Hierarchy, Ids
from ontosub.ontology.words import tokenize_label

MAX_CLUSTERS = 20
_MAX_SAMPLE_SIZE = 3000
_MIN_COVERAGE = 0.5
_STOP_WORDS = frozenset({"a", "an", "and", "by", "for", "from", "in", "of", "on", "or", "the", "to", "with"})


def cluster_positions(positions: Vectors, seed: int = 0) -> Ids:
    """Return a k-means cluster index for each row of `positions` (entities, 2). Cluster 0 is the largest.

    The positions are clustered and not the vectors, so that each cluster is one region of the map.
    """
    from sklearn.cluster import KMeans
    from threadpoolctl import threadpool_limits

    cluster_count = min(MAX_CLUSTERS, round(sqrt(len(positions) / 2)))
    if cluster_count < 2:
        return np.zeros(len(positions), np.int32)
    with threadpool_limits(1):
        assignments = KMeans(cluster_count, n_init=1, random_state=seed).fit_predict(positions)
    return np.argsort(np.argsort(-np.bincount(assignments), kind="stable"))[assignments].astype(np.int32)


def find_covering_classes(hierarchy: Hierarchy, clusters: Ids) -> dict[int, int]:
    """Map cluster indexes to the class whose descendants match the cluster best, by F1 on a sample of entities.

    `clusters` (entities,) holds cluster indexes. Precision and F1 must reach 0.5, and a class covers only one cluster.
    """
    sample = np.random.default_rng(0).permutation(len(clusters))[:_MAX_SAMPLE_SIZE]
    cluster_sizes = np.bincount(clusters[sample])
    overlaps: Counter[tuple[int, int]] = Counter()
    class_sizes: Counter[int] = Counter()
    for entity_id, index in zip(sample.tolist(), clusters[sample].tolist(), strict=True):
        ancestors = hierarchy.get_ancestors(entity_id) | {entity_id}
        class_sizes.update(ancestors)
        overlaps.update((index, ancestor) for ancestor in ancestors)
    matches = [
        (2 * overlap / (cluster_sizes[index] + class_sizes[class_id]), index, class_id)
        for (index, class_id), overlap in overlaps.items()
        if overlap > 1 and overlap >= _MIN_COVERAGE * cluster_sizes[index]
    ]
    covering_classes: dict[int, int] = {}
    for f1, index, class_id in sorted(matches, reverse=True):
        if f1 >= _MIN_COVERAGE and index not in covering_classes and class_id not in covering_classes.values():
            covering_classes[index] = class_id
    return covering_classes


def name_clusters(labels: Sequence[str], clusters: Ids, word_count: int = 3) -> tuple[str, ...]:
    """Name each cluster in `clusters` (entities,) by the `word_count` most distinctive words of its `labels`.

    >>> name_clusters(["red cup", "blue cup", "red pan", "blue pan"], np.array([0, 0, 1, 1]), word_count=1)
    ('cup', 'pan')
    """
    sizes = np.bincount(clusters).tolist()
    word_counts: list[Counter[str]] = [Counter() for _ in sizes]
    for label, index in zip(labels, clusters.tolist(), strict=True):
        word_counts[index].update(set(tokenize_label(label)) - _STOP_WORDS)
    total_counts = sum(word_counts, Counter())

    def name_cluster(index: int) -> str:
        # Each word's contribution to the KL divergence from the overall distribution; frequency breaks ties.
        ranked_words = sorted(
            (-count * log(count / sizes[index] * len(labels) / total_counts[word]), -count, word)
            for word, count in word_counts[index].items()
        )
        # Numbers and single letters are used only if the labels have no other words.
        words = [word for *_, word in ranked_words]
        informative_words = [word for word in words if not (word.isascii() and (len(word) == 1 or word.isdigit()))]
        return ", ".join((informative_words or words)[:word_count]) or f"cluster {index + 1}"

    return tuple(map(name_cluster, range(len(sizes))))
