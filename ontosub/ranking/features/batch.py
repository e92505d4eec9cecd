"""Batches of candidate lists, with the features of every pair."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontosub.ontology import Ids
from ontosub.ranking.candidates.retrieval import MAX_CURRENT_PARENTS, Retriever
from ontosub.ranking.features.lexical import EMBEDDING, REVERSE_MENTIONS, RULES, SIMILARITY, WORD_ORDER, WORD_OVERLAP
from ontosub.ranking.features.pairs import PairGrid
from ontosub.ranking.features.structural import GRAPH, LINKS, ORDER, PROFILES
from ontosub.ranking.kernels import Matrix, Values, compute_masked_maxima, gather_values

FEATURE_GROUPS = SIMILARITY, EMBEDDING, PROFILES, WORD_OVERLAP, WORD_ORDER, REVERSE_MENTIONS, RULES, ORDER, GRAPH, LINKS
_CHUNK_SIZE = 768


class CandidateBatch(NamedTuple):
    """One list of candidates for each subject. Its current parents come first, as context."""

    subjects: Ids
    candidates: Ids
    """Shape (subjects, candidates)."""
    is_candidate: NDArray[np.bool_]
    """Shape (subjects, candidates). False for a current parent and for padding."""
    features: Values
    """Shape (subjects, features, candidates)."""
    maxima: Values
    """Shape (subjects, 2, features): the maximum over the candidates, and over the current parents."""
    feature_names: list[str]
    predicted_ancestors: Matrix

    def select_rows(self, rows: NDArray | slice) -> CandidateBatch:
        """Return the lists of the subjects at `rows`."""
        pairs = self.subjects[rows], self.candidates[rows], self.is_candidate[rows]
        return CandidateBatch(*pairs, self.features[rows], self.maxima[rows], *self[-2:])

    def compute_ancestry(self, columns: NDArray) -> Values:
        """Return predicted ancestry among the candidates at `columns` (subjects, k), with shape (subjects, k, k)."""
        candidates = np.take_along_axis(self.candidates, columns, axis=1)
        count, length = candidates.shape
        ancestry = gather_values(self.predicted_ancestors, candidates.ravel(), np.repeat(candidates, length, axis=0))
        return ancestry.reshape(count, length, length)


def split_into_chunks(subjects: Ids) -> list[Ids]:
    """Split `subjects` into chunks whose features fit in memory."""
    return np.array_split(subjects, -(-len(subjects) // _CHUNK_SIZE)) if len(subjects) else []


def list_feature_names(retriever: Retriever) -> list[str]:
    """Return the name of each feature of a batch: the generators of `retriever`, then `FEATURE_GROUPS`."""
    return [*retriever.generators, *(name for group in FEATURE_GROUPS for name in group.names)]


def build_batch(retriever: Retriever, subjects: Ids) -> CandidateBatch:
    """Retrieve the candidates of `subjects` with `retriever`, and compute their features."""
    stats, (candidates, is_valid, generator_scores) = retriever.stats, retriever.retrieve_candidates(subjects)
    pairs = PairGrid(subjects, candidates)
    columns = {name: np.sqrt(pairs.gather_columns(scores)) for name, scores in generator_scores.items()}
    for group in FEATURE_GROUPS:
        columns |= group.compute_features(stats, pairs)
    features = np.empty((len(subjects), len(columns), candidates.shape[1]), np.float32)
    for index, values in enumerate(columns.values()):
        features[:, index] = values
    is_parent = is_valid & (pairs.gather_entries(stats.parents) > 0)
    is_candidate = is_valid & ~is_parent
    masks = (is_candidate, candidates.shape[1]), (is_parent, MAX_CURRENT_PARENTS)
    maxima = np.stack([compute_masked_maxima(features, *mask) for mask in masks], axis=1)
    return CandidateBatch(
        subjects, candidates, is_candidate, features, maxima, list(columns), stats.predicted_ancestors
    )
