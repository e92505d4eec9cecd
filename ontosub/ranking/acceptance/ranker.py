"""The two-stage ranker behind the queue."""

from typing import NamedTuple

import numpy as np
import torch
from scipy import special

from ontosub.ontology import Ids
from ontosub.ranking.acceptance.features import AcceptanceFeatures, iter_score_features
from ontosub.ranking.acceptance.model import expand_features, load_model
from ontosub.ranking.default.ranker import DefaultRanker
from ontosub.ranking.features.batch import build_batch
from ontosub.ranking.kernels import Values
from ontosub.ranking.ranker import Ranking
from ontosub.reasoning import Classification, Status

SHORTLIST_SIZE = 5
_RANKING_DEPTH = 24
_MIN_LOGIT = -7.5
_TAIL_SCALE = 0.05
"""Scales the first-stage score of a candidate outside the shortlist, which keeps it out of the queue."""


class Shortlist(NamedTuple):
    """The pairs that the second stage scores."""

    subjects: Ids
    parents: Ids
    features: Values
    """Shape (pairs, features)."""
    feature_names: list[str]


class CalibratedRanker(DefaultRanker):
    """Rescores the top candidates of `ranker` that `classification` admits, as probabilities of acceptance.

    The first stage estimates whether an edge was hidden, and its fine-tuning treats each real gap as a negative. The
    second stage is trained only on other ontologies, and sees the logit of the prior, which has not seen this one.
    """

    def __init__(self, ranker: DefaultRanker, classification: Classification) -> None:
        vars(self).update(vars(ranker))
        self._classification, self._features = classification, AcceptanceFeatures(ranker.ontology, ranker.stats)

    def build_shortlist(self, subjects: Ids) -> tuple[Shortlist, Ranking]:
        """Return the shortlist of `subjects`, and their other admissible candidates with first-stage scores."""
        batch, parent_counts = build_batch(self.retriever, subjects), self.stats.hierarchy.parent_counts
        with torch.no_grad():
            fine_tuned, prior = (
                network.forward(batch).merge_logits().numpy() for network in (self.network, self.prior)
            )
        logits = np.where(batch.is_candidate, (fine_tuned + prior) / 2, -np.inf)
        # Every candidate of a parentless subject is kept, because the reasoner may rule out all of its best ones.
        order = np.argsort(-logits, axis=1, kind="stable")
        depths = np.where(parent_counts[subjects] > 0, _RANKING_DEPTH, order.shape[1])
        rows, ranks = np.nonzero(
            np.arange(order.shape[1]) < np.minimum(depths, batch.is_candidate.sum(axis=1))[:, None]
        )
        columns = order[rows, ranks]
        is_admissible = self._classification.statuses(subjects[rows], batch.candidates[rows, columns]) == Status.OK
        rows, columns = rows[is_admissible], columns[is_admissible]
        ranking = Ranking(subjects[rows], batch.candidates[rows, columns], special.expit(logits[rows, columns]))
        is_shortlisted = (ranking.compute_ranks() < SHORTLIST_SIZE) & (logits[rows, columns] > _MIN_LOGIT)
        rows, columns, (subjects, parents, _) = (
            rows[is_shortlisted],
            columns[is_shortlisted],
            ranking.select_rows(is_shortlisted),
        )
        extra = dict(
            iter_score_features(subjects, fine_tuned[rows, columns], prior[rows, columns], parent_counts[subjects] == 0)
        )
        extra |= self._features.iter_features(subjects, parents)
        features = np.column_stack([batch.features[rows, :, columns], *extra.values()]).astype(np.float32)
        names = [*batch.feature_names, *(f"acceptance.{name}" for name in extra)]
        return Shortlist(subjects, parents, features, names), ranking.select_rows(~is_shortlisted)

    def _score_chunk(self, subjects: Ids) -> Ranking:
        shortlist, tail = self.build_shortlist(subjects)
        model = load_model(tuple(shortlist.feature_names))
        probabilities = special.expit(model.compute_logits(expand_features(shortlist.features)))
        calibrated_shortlist = Ranking(shortlist.subjects, shortlist.parents, probabilities)
        return Ranking.concatenate([calibrated_shortlist, tail._replace(scores=tail.scores * _TAIL_SCALE)])
