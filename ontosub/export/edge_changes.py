"""An accepted is-a edge, and its translation to axiom changes."""

import datetime
from collections.abc import Iterable

from msgspec import Struct

from ontosub.ontology import AddAxiom, AxiomChange, Edge, RemoveAxiom


class Change(Struct, frozen=True):
    """An is-a edge to add, with the parents that it replaces and its provenance."""

    edge: Edge
    replaces: tuple[str, ...] = ()
    """The IRIs of the subject's parents to remove."""
    contributor: str = ""
    """An ORCID in any usual spelling, or a name."""
    date: datetime.date | None = None


def to_axiom_changes(changes: Iterable[Change]) -> list[AxiomChange]:
    """Return one `AddAxiom` for each of `changes`, and one `RemoveAxiom` for each replaced parent."""
    axiom_changes: list[AxiomChange] = []
    for change in changes:
        edge, axiom = change.edge, change.edge.to_axiom()
        axiom_changes.append(AddAxiom(axiom, change.contributor, change.date))
        for parent in change.replaces:
            axiom_changes.append(RemoveAxiom(Edge(edge.subject, parent, edge.relation).to_axiom(), axiom))
    return axiom_changes
