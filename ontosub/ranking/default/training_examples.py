"""Self-supervised training examples, made by corrupting the hierarchy in the ways that real ones are incomplete."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ontosub.ontology import Hierarchy
from ontosub.ranking.candidates.retrieval import Retriever
from ontosub.ranking.corpus.hierarchy_statistics import HierarchyStatistics
from ontosub.ranking.corpus.index import CorpusIndex
from ontosub.ranking.features.batch import CandidateBatch, build_batch, split_into_chunks
from ontosub.ranking.kernels import Matrix, Values, build_matrix, gather_values

HIDDEN_FRACTION = 0.15
_REATTACHED_FRACTION = 0.18
_CLIMB_PROBABILITY = 0.4
"""The probability, at each level, that a reattached subject moves up one more level."""
_INTACT_RATIO = 0.4
_MAX_CORRUPTED_SUBJECTS = 12_000


class TrainingBatch(NamedTuple):
    """Candidate lists with their labels. Arrays have shape (subjects,) unless stated."""

    inputs: CandidateBatch
    targets: NDArray[np.bool_]
    """Whether each candidate is a hidden parent, with shape (subjects, candidates)."""
    has_parent: NDArray[np.bool_]
    weights: Values
    """Inverse sampling probabilities, since intact subjects are subsampled."""
    label_frequencies: Values
    """P(hidden | missing parent), as in positive-unlabelled learning: the ontology has gaps of its own."""

    def select_rows(self, rows: NDArray | slice) -> TrainingBatch:
        """Return the examples at `rows`."""
        return TrainingBatch(
            self.inputs.select_rows(rows),
            self.targets[rows],
            self.has_parent[rows],
            self.weights[rows],
            self.label_frequencies[rows],
        )

    @property
    def size(self) -> int:
        """The number of subjects."""
        return len(self.weights)


def iter_fold_batches(
    index: CorpusIndex,
    hierarchy: Hierarchy,
    random: Generator,
    fraction: float = HIDDEN_FRACTION,
    roots_are_intact: bool = False,
) -> Iterator[TrainingBatch]:
    """Yield batches without end, hiding one `fraction` of the edges of `hierarchy` after another.

    With `roots_are_intact`, parentless classes that have children are examples of subjects that lack no parent.
    """
    is_intact = (hierarchy.parent_counts > 0) | (roots_are_intact & (hierarchy.child_counts > 0))
    # The fraction of parentless entities is the only estimate of how many edges the ontology itself lacks.
    label_frequency = fraction * is_intact.mean() / (fraction * is_intact.mean() + (~is_intact).mean())
    while len(hierarchy):
        order = random.permutation(len(hierarchy))
        for fold in np.array_split(order, min(len(order), round(1 / fraction))):
            corrupted_hierarchy, targets = _corrupt_hierarchy(hierarchy, fold, random)
            yield from sample_batches(
                HierarchyStatistics(index, corrupted_hierarchy), targets, is_intact, label_frequency, random
            )


def sample_batches(
    stats: HierarchyStatistics, targets: Matrix, is_intact: NDArray[np.bool_], label_frequency: float, random: Generator
) -> Iterator[TrainingBatch]:
    """Yield batches of the subjects with an entry in `targets` (entities, entities), and a sample of `is_intact`."""
    has_target, retriever = np.diff(targets.indptr) > 0, Retriever(stats)
    corrupted_hierarchy, intact = np.flatnonzero(has_target), np.flatnonzero(is_intact & ~has_target)
    corrupted_sample = random.permutation(corrupted_hierarchy)[:_MAX_CORRUPTED_SUBJECTS]
    intact_sample = random.permutation(intact)[: int(np.ceil(_INTACT_RATIO * len(corrupted_sample)))]
    intact_weight = (len(intact) / max(len(intact_sample), 1)) / (len(corrupted_hierarchy) / len(corrupted_sample))
    for subjects in split_into_chunks(random.permutation(np.append(corrupted_sample, intact_sample)).astype(np.int32)):
        inputs, has_parent = build_batch(retriever, subjects), stats.hierarchy.parent_counts[subjects] > 0
        yield TrainingBatch(
            inputs,
            targets=inputs.is_candidate & (gather_values(targets, subjects, inputs.candidates) > 0),
            has_parent=has_parent,
            weights=np.where(has_target[subjects], 1, intact_weight).astype(np.float32),
            label_frequencies=np.where(has_parent, label_frequency, 1).astype(np.float32),
        )


def _corrupt_hierarchy(hierarchy: Hierarchy, fold: NDArray, random: Generator) -> tuple[Hierarchy, Matrix]:
    """Remove the edges at the indices `fold`, and return them too. Some subjects are reattached to an ancestor."""
    subjects, parents = hierarchy.edges
    remaining_hierarchy = Hierarchy(hierarchy.size, np.delete(subjects, fold), np.delete(parents, fold))
    adjacency, parent_counts = remaining_hierarchy.parent_matrix, remaining_hierarchy.parent_counts
    targets = build_matrix(subjects[fold], parents[fold], 1.0, adjacency.shape)
    reattached_edges = fold[(random.random(len(fold)) < _REATTACHED_FRACTION) & (parent_counts[parents[fold]] > 0)]
    ancestors, active = parents[reattached_edges], np.arange(len(reattached_edges))
    while len(active):
        offsets = random.integers(parent_counts[ancestors[active]])
        ancestors[active] = adjacency.indices[adjacency.indptr[ancestors[active]] + offsets]
        active = active[(random.random(len(active)) < _CLIMB_PROBABILITY) & (parent_counts[ancestors[active]] > 0)]
    return remaining_hierarchy.with_edges(subjects[reattached_edges], ancestors), targets
