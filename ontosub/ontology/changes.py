"""The two edits that an export can make to an ontology."""

import datetime

from msgspec import Struct

from ontosub.ontology.axioms import Construct


class AddAxiom(Struct, frozen=True, tag="add", omit_defaults=True):
    """Assert `axiom`, with optional provenance annotations."""

    axiom: Construct
    contributor: str = ""
    """An ORCID in any usual spelling, or a name."""
    date: datetime.date | None = None


class RemoveAxiom(Struct, frozen=True, tag="remove", omit_defaults=True):
    """Retract `axiom`."""

    axiom: Construct
    replacement: Construct | None = None
    """The axiom that supersedes `axiom` and inherits its annotations.

    The removal applies only if the final ontology asserts or entails `replacement`.
    """


type AxiomChange = AddAxiom | RemoveAxiom
