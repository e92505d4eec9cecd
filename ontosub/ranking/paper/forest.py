"""The paper's classifier: scikit-learn's random forest on the vectors of a subject and a parent."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

from ontosub.embeddings.embedding import Vectors
from ontosub.progress import Progress
from ontosub.ranking.paper.bitset_forest import LEVEL_COUNT, BitsetForest, Codes
from ontosub.ranking.paper.samples import Samples
from ontosub.threads import map_parallel

TREE_COUNT = 200
_TREES_PER_TASK = 2
"""Small tasks keep a run cancellable, and bound the number of unflattened trees in memory."""


class Quantizer:
    """Maps each value to its quantile within its column of `vectors`, of shape (entities, dim).

    Trees use only the order of values, and few distinct ones sort faster.

    >>> vectors = np.array([[0.1], [7.0], [-2.0], [0.3]])
    >>> Quantizer(vectors).encode_vectors(vectors).ravel().tolist()
    [21, 63, 0, 42]
    """

    def __init__(self, vectors: Vectors) -> None:
        self.thresholds = np.quantile(vectors, np.arange(1, LEVEL_COUNT) / LEVEL_COUNT, axis=0).T

    def encode_vectors(self, vectors: Vectors) -> Codes:
        """Return codes below `LEVEL_COUNT`, with the shape of `vectors`."""
        columns = zip(self.thresholds, vectors.T, strict=True)
        return np.stack(
            [np.searchsorted(thresholds, column).astype(np.uint8) for thresholds, column in columns], axis=1
        )


class Forest:
    """A forest trained on `samples`. Called with `subjects` (n, dim) and `parents` (m, dim), it returns (n, m)."""

    def __init__(self, vectors: Vectors, samples: Samples, seed: int, progress: Progress) -> None:
        self.quantizer = Quantizer(vectors)
        features = samples.build_features(self.quantizer.encode_vectors(vectors))
        self.trees = BitsetForest.from_estimators(fit_trees(features, samples.labels, TREE_COUNT, seed, progress))

    def __call__(self, subjects: Vectors, parents: Vectors) -> Vectors:
        return self.trees.score_pairs(self.quantizer.encode_vectors(subjects), self.quantizer.encode_vectors(parents))


def fit_trees(
    features: Vectors, labels: NDArray[np.bool_], count: int, seed: int, progress: Progress
) -> Iterator[DecisionTreeClassifier]:
    """Yield `count` trees fitted to `features` (samples, 2 * dim) and `labels`, with scikit-learn's defaults."""
    seeds = np.random.SeedSequence(seed).generate_state(count // _TREES_PER_TASK).tolist()
    forests = map_parallel(
        lambda task_seed: RandomForestClassifier(_TREES_PER_TASK, random_state=task_seed).fit(features, labels), seeds
    )
    for index, forest in enumerate(forests):
        progress("Growing the forest", index / len(seeds))
        yield from forest.estimators_
