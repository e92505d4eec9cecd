"""The registry of detectors. Each module of this package defines ``detect_proposals``.

The server imports all of them so that `parse_key` knows their kinds, so they import torch only when they run.
"""

from collections.abc import Callable, Iterable
from importlib import import_module
from pkgutil import iter_modules
from typing import TYPE_CHECKING

from ontosub.proposals.proposal import ScoredProposal

if TYPE_CHECKING:
    from ontosub.proposals.context import DetectionContext

type Detector = Callable[[DetectionContext], Iterable[ScoredProposal]]
"""Yields proposals of one kind in descending order of score."""

DETECTORS: dict[str, Detector] = {
    module.name.replace("_", "-"): import_module(f"{__name__}.{module.name}").detect_proposals
    for module in iter_modules(__path__)
}
"""Each detector by the tag of its proposals, which is its module's name with hyphens."""
