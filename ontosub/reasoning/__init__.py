"""Entailment, satisfiability and explanations for candidate is-a edges."""

from ontosub.reasoning.classification import Classification, ReasoningError
from ontosub.reasoning.classifier import classify
from ontosub.reasoning.explanation import explain_edge
from ontosub.reasoning.external.hermit import is_hermit_available
from ontosub.reasoning.incremental_entailment import RetiredByBatch, Retirement
from ontosub.reasoning.joint_check import JointCheck, Reasoner, check_together
from ontosub.reasoning.screening import Screening, screen
from ontosub.reasoning.status import Status
from ontosub.reasoning.violation import Clash

__all__ = [
    "Clash",
    "Classification",
    "JointCheck",
    "Reasoner",
    "ReasoningError",
    "RetiredByBatch",
    "Retirement",
    "Screening",
    "Status",
    "check_together",
    "classify",
    "explain_edge",
    "is_hermit_available",
    "screen",
]
