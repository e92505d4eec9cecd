"""One row of the review queue."""

from typing import Literal

from msgspec import Struct

from ontosub.evidence import Evidence
from ontosub.ontology import Edge

type Tier = Literal["likely", "possible"]

TIER_THRESHOLDS: dict[Tier, float] = {"likely": 0.85, "possible": 0.6}
"""The lowest probability in each tier."""
TIER_PRECISION: dict[Tier, float] = {"likely": 0.92, "possible": 0.61}
"""The fraction of right rows in each tier, model-labelled, on the ten test ontologies of docs/results.md."""


class Suggestion(Struct, frozen=True, array_like=True, gc=False):
    """An edge that may be missing. Saved runs store the fields by position, so new ones go last."""

    edge: Edge
    score: float
    """Between 0 and 1. With a `tier`, the probability that a curator would accept the edge."""
    reasons: tuple[str, ...] = ()
    """`evidence` as sentences of plain text, for display."""
    pattern: str = ""
    """What suggestions of one kind share, such as ``… catabolic … → … metabolic …``."""
    redundant: tuple[str, ...] = ()
    """The IRIs of the subject's asserted parents that this edge would make redundant."""
    weak: bool = False
    """True for a guess at a parentless entity that is not in the queue. See `Run.parents_of`."""
    evidence: tuple[Evidence, ...] = ()
    """Up to three facts, in descending order of their contribution to the score."""
    tier: Tier | None = None
    """Set if `score` is a calibrated probability, which holds for the default method's queue."""
    proposal_key: str = ""
    """The key of the proposal. Empty means `MissingParent(edge)`."""

    @property
    def tier_precision(self) -> float | None:
        """The measured fraction of right rows in this suggestion's tier."""
        return TIER_PRECISION[self.tier] if self.tier else None


def get_tier(probability: float) -> Tier:
    """Return the tier of a queued edge with this calibrated `probability`."""
    return "likely" if probability >= TIER_THRESHOLDS["likely"] else "possible"
