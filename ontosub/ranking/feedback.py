"""Online learning from review: each verdict shifts the scores of the suggestions that share features with it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import count

import numpy as np
from numpy.typing import NDArray
from scipy import sparse, special

from ontosub.ontology import Edge, Ontology
from ontosub.ontology.words import tokenize_label
from ontosub.suggestion import Suggestion

_PRIOR_STD = {"rule": 1.5, "parent": 1.0, "added": 0.9, "removed": 0.6, "move": 0.9, "subject": 0.6, "evidence": 0.3}
"""The standard deviation, in logits, of the Gaussian prior on the weight of each kind of feature."""
_EPSILON = 1e-3


class FeedbackModel:
    """A logistic regression of verdicts on sparse features of `suggestions`, with their logits as offsets."""

    def __init__(self, ontology: Ontology, suggestions: Sequence[Suggestion]) -> None:
        self._rows = {suggestion.edge: row for row, suggestion in enumerate(suggestions)}
        self._scores = np.array([suggestion.score for suggestion in suggestions])
        feature_ids: dict[tuple[str, object], int] = defaultdict(count().__next__)
        entries = [
            (row, feature_ids[feature], _PRIOR_STD[feature[0]])
            for row, suggestion in enumerate(suggestions)
            for feature in _iter_features(ontology, suggestion)
        ]
        rows, columns, values = np.array(entries).reshape(-1, 3).T
        shape = len(suggestions), len(feature_ids)
        self._features = sparse.csr_array((values, (rows.astype(int), columns.astype(int))), shape)

    def update_scores(self, verdicts: Mapping[Edge, bool]) -> NDArray[np.float64]:
        """Return scores of shape (suggestions,), given the accepted (True) and rejected (False) edges in `verdicts`."""
        from scipy.optimize import minimize

        labels_by_row = {self._rows[edge]: is_accepted for edge, is_accepted in verdicts.items() if edge in self._rows}
        if not labels_by_row:
            return self._scores
        rows, labels = np.array(sorted(labels_by_row.items())).T
        columns = np.unique(self._features[rows].indices)
        features, offsets = (
            self._features[rows][:, columns],
            special.logit(self._scores[rows].clip(_EPSILON, 1 - _EPSILON)),
        )

        def compute_loss(weights: NDArray) -> tuple[float, NDArray]:
            logits = offsets + features @ weights
            loss = np.logaddexp(0, logits).sum() - (labels * logits).sum() + (weights**2).sum() / 2
            return loss, features.T @ (special.expit(logits) - labels) + weights

        shifts = (
            self._features[:, columns] @ minimize(compute_loss, np.zeros(len(columns)), jac=True, method="L-BFGS-B").x
        )
        return np.where(
            shifts == 0, self._scores, special.expit(special.logit(self._scores.clip(0, 1 - 1e-6)) + shifts)
        )


def _iter_features(ontology: Ontology, suggestion: Suggestion) -> Iterator[tuple[str, object]]:
    if (endpoints := ontology.get_endpoint_ids(suggestion.edge)) is None:
        return
    subject, parent = endpoints
    subject_words, parent_words = (frozenset(tokenize_label(ontology.entities[i].label)) for i in endpoints)
    yield "rule", (subject_words - parent_words, parent_words - subject_words)
    yield "added", parent_words - subject_words
    yield "removed", subject_words - parent_words
    yield "parent", parent
    yield "subject", subject
    for current_parent in ontology.hierarchy.get_parents(subject).tolist():
        yield "move", (current_parent, parent)
    for evidence in suggestion.evidence[:1]:
        yield "evidence", evidence.kind
