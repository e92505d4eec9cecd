"""The pairs that the paper's classifiers learn from (sections 3.2 and 5.1)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontosub.errors import OntoSubError
from ontosub.ontology import Ids, Ontology
from ontosub.reasoning.reachability import Reachability

_MAX_ATTEMPTS = 30


class Samples(NamedTuple):
    """Pairs of entities, and whether each is a positive sample."""

    subjects: Ids
    parents: Ids
    labels: NDArray[np.bool_]

    def build_features(self, vectors: NDArray) -> NDArray[np.float32]:
        """Equation 10: concatenate each pair's `vectors`, with shape (samples, 2 * dim), column-major for the trees."""
        return np.hstack([vectors[self.subjects], vectors[self.parents]]).astype(np.float32, order="F")


def sample_pairs(ontology: Ontology, self_matching: bool, seed: int) -> Samples:
    """Return each edge of `ontology`, one negative for each, and with `self_matching` each reflexive pair."""
    subjects, parents = ontology.hierarchy.edges
    reachability, random = Reachability(ontology.hierarchy), np.random.default_rng(seed)
    negatives, pending = parents.copy(), np.arange(len(subjects))
    for _ in range(_MAX_ATTEMPTS):
        negatives[pending] = random.integers(ontology.class_count, size=len(pending))
        pending = pending[reachability.is_subsumed(subjects[pending], negatives[pending])]
    if len(pending) == len(subjects):
        raise OntoSubError(
            "This method learns from is-a edges and from pairs that are not edges, and this ontology has too few."
            " Use the default method or distance."
        )
    self_pairs = np.arange(len(ontology.entities) if self_matching else 0, dtype=np.int32)
    subject_ids = np.concatenate([subjects, self_pairs, np.delete(subjects, pending)])
    parent_ids = np.concatenate([parents, self_pairs, np.delete(negatives, pending)])
    return Samples(subject_ids, parent_ids, np.arange(len(subject_ids)) < len(subjects) + len(self_pairs))
