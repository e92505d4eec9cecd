"""The OWL2Vec paper's test (its Figure 2): do agglomerative clusters of an embedding keep related classes together?"""

from typing import NamedTuple

import numpy as np

from ontosub.analysis.branches import NO_GROUP, group_by_nearest_ancestor, select_top_branches
from ontosub.embeddings.neighbors import Vectors, center_and_normalize
from ontosub.errors import OntoSubError
from ontosub.ontology import Ids, Ontology

MAX_CLASSES = 5000
"""Agglomerative clustering is quadratic in this, so a larger ontology is sampled."""


class Clustering(NamedTuple):
    """Clusters of the classes under the top branches, as many as there are branches."""

    classes: Ids
    clusters: Ids
    separation: float
    """The mean silhouette: near 1 for separated clusters, near 0 for overlapping ones."""
    agreement: float
    """The adjusted Rand index with the branches: 1 for the same partition, near 0 for chance."""


def cluster_classes(ontology: Ontology, vectors: Vectors, seed: int = 0) -> Clustering:
    """Cluster the class `vectors` (entities, dim) by Ward's method, and compare with the branches of `ontology`."""
    from sklearn.cluster import AgglomerativeClustering
    from sklearn.metrics import adjusted_rand_score, silhouette_score

    branches = select_top_branches(ontology.hierarchy)
    groups = group_by_nearest_ancestor(ontology.hierarchy, branches)[: ontology.class_count]
    classes = np.flatnonzero(groups != NO_GROUP).astype(np.int32)
    if not 2 <= len(branches) < len(classes):
        raise OntoSubError("Clusters can be compared only with a hierarchy of two or more branches.")
    classes = np.sort(np.random.default_rng(seed).permutation(classes)[:MAX_CLASSES])
    points = center_and_normalize(vectors[classes])
    clusters = AgglomerativeClustering(len(branches)).fit_predict(points).astype(np.int32)
    agreement = adjusted_rand_score(groups[classes], clusters)
    return Clustering(classes, clusters, float(silhouette_score(points, clusters)), float(agreement))
