"""The classifiers that OWL2Vec* compares with the forest.

The first layer of each is the sum of a subject term and a parent term, which are computed once per entity.
Calling a classifier with `subjects` (n, dim) and `parents` (m, dim) returns scores of shape (n, m).
"""

import numpy as np
from numba import njit
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from threadpoolctl import threadpool_limits

from ontosub.embeddings.embedding import Vectors
from ontosub.progress import Progress
from ontosub.ranking.paper.samples import Samples

_STAGE = "Training the classifier"


class LogisticModel:
    """Logistic regression on `samples` of `vectors`. A linear model orders the parents identically for all subjects."""

    def __init__(self, vectors: Vectors, samples: Samples, seed: int, progress: Progress) -> None:
        progress(_STAGE, 0)
        self.scaler = StandardScaler().fit(vectors)
        self.model = self._build_estimator(seed)
        with threadpool_limits(1):
            self.model.fit(samples.build_features(self.scaler.transform(vectors)), samples.labels)

    def __call__(self, subjects: Vectors, parents: Vectors) -> Vectors:
        subject_weights, parent_weights = np.split(self.model.coef_[0], 2)
        subject_terms = self.scaler.transform(subjects) @ subject_weights + self.model.intercept_
        return expit(np.add.outer(subject_terms, self.scaler.transform(parents) @ parent_weights, dtype=np.float32))

    def _build_estimator(self, seed: int) -> LogisticRegression | LinearSVC:
        return LogisticRegression(max_iter=1000)


class SupportVectorModel(LogisticModel):
    """A linear support vector classifier, with its margins mapped to scores by the logistic function."""

    def _build_estimator(self, seed: int) -> LinearSVC:
        return LinearSVC(dual=False, random_state=seed)


class Perceptron:
    """An MLP with one hidden layer of 200 units, trained on `samples` of `vectors`."""

    def __init__(self, vectors: Vectors, samples: Samples, seed: int, progress: Progress) -> None:
        self.scaler = StandardScaler().fit(vectors)
        self.model = MLPClassifier((200,), random_state=np.random.RandomState(seed))
        features = np.ascontiguousarray(samples.build_features(self.scaler.transform(vectors)))
        epoch_count = int(np.clip(1_000_000 // len(features), 10, 200))
        with threadpool_limits(1):
            for epoch in range(epoch_count):
                progress(_STAGE, epoch / epoch_count)
                self.model.partial_fit(features, samples.labels, classes=[False, True])

    def __call__(self, subjects: Vectors, parents: Vectors) -> Vectors:
        (hidden, output), (hidden_bias, output_bias) = self.model.coefs_, self.model.intercepts_
        subject_weights, parent_weights = np.split(hidden, 2)
        subject_terms = self.scaler.transform(subjects) @ subject_weights + hidden_bias
        logits = _apply_output_layer(subject_terms, self.scaler.transform(parents) @ parent_weights, output.ravel())
        return expit(logits + output_bias)


@njit(nogil=True, fastmath=True)
def _apply_output_layer(subjects: Vectors, parents: Vectors, weights: Vectors) -> Vectors:
    logits = np.empty((len(subjects), len(parents)), np.float32)
    for row in range(len(subjects)):
        for column in range(len(parents)):
            total = np.float32(0)
            for unit in range(len(weights)):
                total += weights[unit] * max(subjects[row, unit] + parents[column, unit], np.float32(0))
            logits[row, column] = total
    return logits
