"""One run: embed, rank, detect and check."""

from collections import defaultdict
from collections.abc import Collection, Sequence

import numpy as np

from ontosub.ontology import Edge, Ontology
from ontosub.progress import Progress, ignore_progress
from ontosub.proposals import DETECTORS, ScoredProposal
from ontosub.ranking.queue import describe_patterns
from ontosub.reasoning import Classification, classify
from ontosub.results import Run
from ontosub.settings import Settings
from ontosub.suggestion import Suggestion, get_tier

__all__ = ["Run", "run"]

_DEFAULT_SETTINGS = Settings()


def run(
    ontology: Ontology,
    settings: Settings = _DEFAULT_SETTINGS,
    progress: Progress = ignore_progress,
    *,
    rejected: Collection[Edge] = (),
) -> Run:
    """Find the missing is-a edges of `ontology`, other than `rejected` and the edges that the file itself excludes."""
    from ontosub.analysis.evaluation import tune_settings
    from ontosub.proposals.context import DetectionContext
    from ontosub.ranking.acceptance.ranker import CalibratedRanker
    from ontosub.ranking.default.ranker import DefaultRanker
    from ontosub.ranking.training import train_ranker

    settings = tune_settings(ontology, settings, progress)
    trained = train_ranker(ontology, settings, progress)
    ranker, classification = trained.ranker, trained.classification or classify(ontology, progress=progress)
    if isinstance(ranker, DefaultRanker) and not settings.unfiltered:
        ranker = CalibratedRanker(ranker, classification)
    context = DetectionContext(classification, ranker, settings, {*rejected, *ontology.excluded_edges}, progress)
    proposals = [proposal for detect_proposals in DETECTORS.values() for proposal in detect_proposals(context)]
    if settings.unfiltered:
        suggestions = [Suggestion(proposal.edge, score) for proposal, score, _ in proposals]
    else:
        suggestions = _build_suggestions(proposals, classification, isinstance(ranker, CalibratedRanker))
    return Run(
        ontology=ontology,
        settings=settings,
        suggestions=suggestions,
        checks=(*classification.summary, *context.checks),
        classification=classification,
        ranking=context.ranking,
        vectors={name: embedding.entities for name, embedding in trained.embeddings.items()},
        weights=ranker.network.export_weights() if isinstance(ranker, DefaultRanker) else {},
    )


def _build_suggestions(
    proposals: Sequence[ScoredProposal], classification: Classification, is_calibrated: bool
) -> list[Suggestion]:
    """Add to each of `proposals` what a reviewer sees: reasons, a pattern, redundant parents and a tier."""
    ontology = classification.ontology
    subjects, parents = (
        np.array([ontology.get_endpoint_ids(p.proposal.edge) for p in proposals], np.int32).reshape(-1, 2).T
    )
    patterns, redundant = describe_patterns(ontology, subjects, parents), defaultdict(list)
    for row, parent in zip(*classification.redundancies(subjects, parents), strict=True):
        redundant[row].append(ontology.entities[parent].iri)
    return [
        Suggestion(
            proposal.edge,
            score,
            tuple(fact.format_sentence(ontology) for fact in evidence),
            patterns[row],
            tuple(redundant[row]),
            evidence=evidence,
            tier=get_tier(score) if is_calibrated else None,
            proposal_key=proposal.key,
        )
        for row, (proposal, score, evidence) in enumerate(proposals)
    ]
