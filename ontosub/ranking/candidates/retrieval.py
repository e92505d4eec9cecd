"""Reciprocal rank fusion of the candidate generators."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ontosub.ontology import Ids
from ontosub.ranking.candidates.generators import build_generators
from ontosub.ranking.corpus.hierarchy_statistics import HierarchyStatistics
from ontosub.ranking.kernels import Matrix, get_entry_rows, replace_values, select_top_k

CANDIDATE_COUNT = 72
MAX_CURRENT_PARENTS = 6


class Candidates(NamedTuple):
    """One list of classes for each subject. Its current parents come first."""

    ids: Ids
    """Shape (subjects, candidates)."""
    is_valid: NDArray[np.bool_]
    """False for the padding of a short list."""
    generator_scores: dict[str, Matrix]
    """The scores of each generator, with shape (subjects, entities)."""


class Retriever:
    """Retrieves candidate parents with the generators of `stats`."""

    def __init__(self, stats: HierarchyStatistics) -> None:
        self.stats, self.generators = stats, build_generators(stats)

    def retrieve_candidates(self, subjects: Ids) -> Candidates:
        """Return up to `CANDIDATE_COUNT` classes for each of `subjects`. In a small ontology, all classes qualify."""
        size, class_count = self.stats.corpus.size, self.stats.corpus.class_count
        generator_scores = {name: generator.score_parents(subjects) for name, generator in self.generators.items()}
        blocks = [100 * select_top_k(self.stats.parents[subjects], MAX_CURRENT_PARENTS)]
        for name, scores in generator_scores.items():
            if weight := self.generators[name].weight:
                starts = scores.indptr[get_entry_rows(scores)]
                ranks = np.arange(scores.nnz) - starts
                blocks.append(replace_values(scores, weight * np.sqrt(scores.data / scores.data[starts]) / (ranks + 3)))
        if class_count <= 2 * CANDIDATE_COUNT:
            blocks.append(sparse.csr_array(np.full((len(subjects), class_count), 1e-4, np.float32)))
        score_blocks = sparse.hstack(blocks, format="csr")
        columns = score_blocks.indices % size
        is_allowed = (columns < class_count) & (columns != subjects[get_entry_rows(score_blocks)])
        fused_scores = sparse.csr_array(
            (score_blocks.data * is_allowed, columns, score_blocks.indptr), shape=(len(subjects), size)
        )
        fused_scores = select_top_k(fused_scores, CANDIDATE_COUNT)
        is_valid = np.arange(min(CANDIDATE_COUNT, class_count)) < np.diff(fused_scores.indptr)[:, None]
        ids = np.zeros(is_valid.shape, np.int32)
        ids[is_valid] = fused_scores.indices
        return Candidates(ids, is_valid, generator_scores)
