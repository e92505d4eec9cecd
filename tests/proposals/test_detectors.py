"""The contract of every registered detector."""

import pytest

from ontosub import Settings
from ontosub.ontology import AddAxiom
from ontosub.progress import ignore_progress
from ontosub.proposals import parse_key
from ontosub.proposals.context import DetectionContext
from ontosub.proposals.detectors import DETECTORS
from ontosub.ranking.acceptance.ranker import CalibratedRanker
from ontosub.ranking.training import train_ranker


@pytest.fixture(scope="module")
def context(sample_run):
    trained = train_ranker(sample_run.ontology, Settings())
    return DetectionContext(
        trained.classification,
        CalibratedRanker(trained.ranker, trained.classification),
        Settings(),
        (),
        ignore_progress,
    )


@pytest.mark.parametrize("kind", DETECTORS)
def test_proposals_are_sorted_unique_deterministic_and_applicable(context, kind):
    ontology, proposals = context.classification.ontology, list(DETECTORS[kind](context))
    scores = [score for _, score, _ in proposals]
    assert scores == sorted(scores, reverse=True)
    assert 0 <= scores[-1] <= scores[0] <= 1
    assert len({proposal.key for proposal, _, _ in proposals}) == len(proposals)
    assert list(DETECTORS[kind](context)) == proposals
    for proposal, _, evidence in proposals:
        assert proposal.__struct_config__.tag == kind
        assert parse_key(proposal.key) == proposal
        assert all(fact.format_sentence(ontology).endswith(".") for fact in evidence)
        assert proposal.to_changes()
        assert all(
            (change.axiom in ontology.axioms) != isinstance(change, AddAxiom) for change in proposal.to_changes()
        )
