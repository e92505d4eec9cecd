"""The trained default ranker of one ontology."""

from functools import cached_property

import numpy as np
import torch
from numpy.typing import NDArray
from scipy import special

from ontosub.ontology import Ids, Ontology
from ontosub.progress import Progress, ignore_progress
from ontosub.ranking.candidates.retrieval import Retriever
from ontosub.ranking.corpus.hierarchy_statistics import HierarchyStatistics
from ontosub.ranking.default.network import Network, load_prior
from ontosub.ranking.features.batch import CandidateBatch, build_batch, list_feature_names, split_into_chunks
from ontosub.ranking.kernels import Values, binarize_matrix, gather_values, sum_rows
from ontosub.ranking.ranker import Ranking
from ontosub.threads import limit_native_threads, map_parallel

PRIOR_WEIGHT = 0.25
"""The weight of the prior in each logit. Fine-tuning overfits, and learns the ontology's own gaps as negatives."""
_INFERRED_DISCOUNT = 0.3
"""Scales the score of an inferred edge, which is true but which a curator would rarely assert."""


class DefaultRanker:
    """Scores the candidates retrieved from `stats` with `network` and the prior. Other classes get no score."""

    def __init__(self, ontology: Ontology, stats: HierarchyStatistics, network: Network) -> None:
        self.ontology, self.stats, self.network, self.retriever = ontology, stats, network, Retriever(stats)
        self.feature_names = list_feature_names(self.retriever)
        self.prior = load_prior(self.feature_names)
        self._inferred_edges = binarize_matrix(stats.hierarchy.parent_matrix > ontology.hierarchy.parent_matrix)

    def rank_parents(self, subjects: Ids, count: int, progress: Progress = ignore_progress) -> Ranking:
        """Return at most `count` parents for each of `subjects`."""
        rankings: list[Ranking] = []
        chunks = split_into_chunks(subjects)
        with limit_native_threads():
            for ranking in map_parallel(
                lambda chunk: self._score_chunk(chunk).sort_by_subject().truncate_lists(count), chunks
            ):
                progress("Ranking parents", len(rankings) / len(chunks))
                rankings.append(ranking)
        return Ranking.concatenate(rankings)

    def score_classes(self, subjects: Ids) -> NDArray[np.float32]:
        """Return scores of shape (subjects, classes) for `subjects`, with -inf for a class that is not a candidate."""
        unique_subjects, rows = np.unique(subjects, return_inverse=True)
        ranking = self.rank_parents(unique_subjects, self.ontology.class_count)
        scores = np.full((len(unique_subjects), self.ontology.class_count), -np.inf, np.float32)
        scores[np.searchsorted(unique_subjects, ranking.subjects), ranking.parents] = ranking.scores
        return scores[rows]

    def attribute_scores(self, subjects: Ids, parents: Ids) -> Values:
        """Attribute the logit of each pair of `subjects` and `parents` to its features, with shape (pairs, features).

        An attribution is the gradient times the feature's difference from its mean over the subject's candidates.
        """
        batch, rows = build_batch(self.retriever, subjects), np.arange(len(subjects))
        columns = np.argmax(batch.is_candidate & (batch.candidates == parents[:, None]), axis=1)
        features = torch.from_numpy(batch.features).requires_grad_()
        (gradient,) = torch.autograd.grad(self._compute_logits(batch, features)[rows, columns].sum(), features)
        totals = (batch.features @ batch.is_candidate[..., None].astype(np.float32))[..., 0]
        baseline = totals / (batch.is_candidate.sum(axis=1, keepdims=True) + 1)
        return gradient.numpy()[rows, :, columns] * (batch.features[rows, :, columns] - baseline)

    def _score_chunk(self, subjects: Ids) -> Ranking:
        ranking = self._score_batch(build_batch(self.retriever, subjects))
        # An inferred edge is not asserted, so it is ranked too, with features from the asserted hierarchy.
        if len(subjects := subjects[sum_rows(self._inferred_edges[subjects]) > 0]):
            extra = self._score_batch(build_batch(self._asserted_retriever, subjects))
            extra = extra.select_rows(gather_values(self._inferred_edges, extra.subjects, extra.parents) > 0)
            ranking = Ranking.concatenate([ranking, extra._replace(scores=extra.scores * _INFERRED_DISCOUNT)])
        return ranking

    @cached_property
    def _asserted_retriever(self) -> Retriever:
        return Retriever(HierarchyStatistics(self.stats.index, self.ontology.hierarchy))

    def _score_batch(self, batch: CandidateBatch) -> Ranking:
        with torch.no_grad():
            logits = self._compute_logits(batch).numpy()[batch.is_candidate]
        subjects = np.repeat(batch.subjects, batch.is_candidate.sum(axis=1))
        return Ranking(subjects, batch.candidates[batch.is_candidate], special.expit(logits))

    def _compute_logits(self, batch: CandidateBatch, features: torch.Tensor | None = None) -> torch.Tensor:
        fine_tuned, prior = (network.forward(batch, features).merge_logits() for network in (self.network, self.prior))
        return fine_tuned.lerp(prior, PRIOR_WEIGHT)
