"""The detector of missing is-a edges."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ontosub.evidence import Evidence
from ontosub.proposals.proposal import MissingParent, ScoredProposal
from ontosub.suggestion import TIER_THRESHOLDS

if TYPE_CHECKING:
    from ontosub.proposals.context import DetectionContext

_MIN_RAW_SCORE = 0.3
"""The lowest score in the queue of a ranker that is not calibrated."""


def detect_proposals(context: DetectionContext) -> Iterator[ScoredProposal]:
    """Yield the queue of `context`, or with `Settings.unfiltered` the top of every entity's ranking."""
    from ontosub.proposals.evidence_collector import collect_evidence
    from ontosub.ranking.acceptance.ranker import CalibratedRanker
    from ontosub.ranking.default.ranker import DefaultRanker
    from ontosub.ranking.queue import select_queue

    ontology, settings = context.classification.ontology, context.settings
    if settings.unfiltered:
        queue = context.raw_ranking.truncate_lists(settings.per_entity).sort_by_score()
    else:
        min_score = TIER_THRESHOLDS["possible"] if isinstance(context.ranker, CalibratedRanker) else _MIN_RAW_SCORE
        queue, context.ranking, checks = select_queue(
            context.ranking, context.classification, settings.per_entity, min_score, context.progress
        )
        context.checks += checks
    evidence: list[tuple[Evidence, ...]] = [()] * len(queue.scores)
    if isinstance(context.ranker, DefaultRanker) and not settings.unfiltered:
        evidence = collect_evidence(context.ranker, queue, ontology.entities, context.progress)
    for (subject, parent, score), facts in zip(queue.iter_rows(), evidence, strict=True):
        yield ScoredProposal(MissingParent(ontology.edge(subject, parent)), score, facts)
