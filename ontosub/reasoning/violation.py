"""The entailments that make an edge unacceptable."""

from typing import NamedTuple

from msgspec import Struct

from ontosub.ontology import Construct, Edge
from ontosub.reasoning.status import Status


class Violation(NamedTuple):
    """An unwanted entailment.

    Status            `iris`
    ``UNSATISFIABLE`` an unsatisfiable class, an inconsistent individual, or none if the ontology is inconsistent
    ``CYCLE``         two equivalent classes
    ``ENTAILED``      the subject and the parent of an edge
    """

    status: Status
    iris: tuple[str, ...]
    is_individual: bool = False
    """Whether the first of `iris` is an individual."""


INCONSISTENCY = Violation(Status.UNSATISFIABLE, ())


class Clash(Struct, frozen=True):
    """A minimal set of edges that cannot be added together."""

    edges: tuple[Edge, ...]
    status: Status
    message: str
    """The consequence and its justification, with labels, as plain text."""
    axioms: tuple[Construct, ...] = ()
    """A minimal set of the ontology's axioms that entails the consequence together with `edges`.

    It is also empty if the search for one reached its limit."""
