"""Proposed changes to an ontology, and the detectors that find them."""

from ontosub.proposals.detectors import DETECTORS
from ontosub.proposals.proposal import MissingParent, Proposal, ScoredProposal, parse_key

__all__ = ["DETECTORS", "MissingParent", "Proposal", "ScoredProposal", "parse_key"]
