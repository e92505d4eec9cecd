"""The kinds of proposal, and their keys."""

import datetime
from collections.abc import Iterable
from functools import lru_cache, reduce
from operator import or_
from typing import NamedTuple

import msgspec

from ontosub.errors import OntoSubError
from ontosub.evidence import Evidence
from ontosub.ontology import AddAxiom, AxiomChange, Edge, RemoveAxiom


class Proposal(msgspec.Struct, frozen=True, array_like=True):
    """A proposed change. Each kind is a direct subclass with a ``tag``, which this package imports."""

    edge: Edge
    """The subject, and the class that the proposal relates it to."""

    @property
    def kind(self) -> str:
        """The tag of the subclass, which also names its detail template."""
        return str(self.__struct_config__.tag)

    @property
    def key(self) -> str:
        """A string that identifies the proposal in any run and release: its tag and fields as a JSON array."""
        return msgspec.json.encode(self).decode()

    @property
    def predicate(self) -> str:
        """The words between the two terms of `edge` in a list."""
        return self.kind.replace("-", " ")

    def to_changes(
        self, replaces: Iterable[str] = (), contributor: str = "", date: datetime.date | None = None
    ) -> list[AxiomChange]:
        """Return the changes of an accept by `contributor` on `date`, which `replaces` these parent IRIs."""
        raise NotImplementedError


class MissingParent(Proposal, frozen=True, tag="missing-parent"):
    """`edge` holds, and the ontology does not entail it."""

    @property
    def predicate(self) -> str:
        """The name of the relation of `edge`."""
        return "instance of" if self.edge.relation == "type" else "is a"

    def to_changes(
        self, replaces: Iterable[str] = (), contributor: str = "", date: datetime.date | None = None
    ) -> list[AxiomChange]:
        """Add `edge` with `contributor` and `date`, and remove the edges to the parent IRIs in `replaces`."""
        axiom = self.edge.to_axiom()
        replaced_axioms = (Edge(self.edge.subject, parent, self.edge.relation).to_axiom() for parent in replaces)
        return [AddAxiom(axiom, contributor, date), *(RemoveAxiom(old_axiom, axiom) for old_axiom in replaced_axioms)]


class ScoredProposal(NamedTuple):
    """The output of a detector."""

    proposal: Proposal
    score: float
    evidence: tuple[Evidence, ...] = ()


@lru_cache(maxsize=2**16)
def parse_key(key: str) -> Proposal:
    """Return the proposal whose `key` this is.

    >>> parse_key('["missing-parent",["urn:saw","urn:tool","subclass"]]').edge.parent
    'urn:tool'
    """
    try:
        return msgspec.json.decode(key, type=reduce(or_, Proposal.__subclasses__()))
    except msgspec.DecodeError as error:
        raise OntoSubError(f"{key!r} is not the key of a proposal: {error}.") from error
