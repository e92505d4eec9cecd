"""The parsed content of a review sheet."""

import datetime
from typing import Literal

from msgspec import Struct

from ontosub.errors import OntoSubError
from ontosub.ontology import Edge, Ontology

type Verdict = Literal["accepted", "rejected", "unsure", ""]

REVIEW_COLUMNS = "verdict", "replaces", "contributor", "date", "comment"
_MAX_REPORTED_ERRORS = 10


class SheetError(OntoSubError):
    """A sheet that cannot be parsed, applied or serialized."""


class SheetRow(Struct, frozen=True, omit_defaults=True):
    """An edge and its review."""

    edge: Edge
    verdict: Verdict = ""
    """Empty if the row is unreviewed."""
    replaces: tuple[str, ...] = ()
    """The IRIs of the subject's parents to remove."""
    contributor: str = ""
    date: datetime.date | None = None
    comment: str = ""
    discussion: str = ""
    """The read-only comment thread: one `format_comment` line per comment."""
    location: str = ""
    """The row number, and the worksheet if there are several, formatted for messages."""
    prefilled: SheetRow | None = None
    """The values that the row had when it was serialized with `track_changes`."""
    invalid_columns: tuple[str, ...] = ()
    """The columns whose cell could not be parsed. Their fields are empty, and no default should replace them."""

    @property
    def changed_columns(self) -> tuple[str, ...]:
        """The review columns that differ from `prefilled`, or that are non-empty if it is None."""
        original = self.prefilled or SheetRow(self.edge)
        return tuple(name for name in REVIEW_COLUMNS if getattr(self, name) != getattr(original, name))


class Sheet(Struct, frozen=True):
    """The rows of all worksheets of a file, with diagnostics."""

    rows: list[SheetRow]
    """One per edge, sorted by edge."""
    has_verdict_column: bool
    errors: list[str]
    """Rows that may hold a verdict and could not be parsed. They are not in `rows`."""
    warnings: list[str]
    """Diagnostics that invalidate no verdict."""
    accept_all_errors: list[str]
    """Unreviewed rows that are unsafe to accept, such as hidden or coloured ones. They are also in `warnings`."""

    def raise_for_errors(self, accept_all: bool = False) -> None:
        """Raise a `SheetError` that lists `errors`, and `accept_all_errors` if `accept_all`, unless there are none."""
        if errors := self.errors + (self.accept_all_errors if accept_all else []):
            omitted_count = len(errors) - _MAX_REPORTED_ERRORS
            suffix = [f"{omitted_count:,} more errors are not shown."] if omitted_count > 0 else []
            raise SheetError("\n".join(["The sheet has errors.", *errors[:_MAX_REPORTED_ERRORS], *suffix]))

    def select_accepted_rows(self, accept_all: bool = False) -> list[SheetRow]:
        """Return the rows to apply, or raise a `SheetError` if the sheet has errors.

        Unreviewed rows are included if `accept_all` is true or the sheet has no verdict column.
        """
        self.raise_for_errors(accept_all)
        verdicts = ("accepted", "") if accept_all or not self.has_verdict_column else ("accepted",)
        return [row for row in self.rows if row.verdict in verdicts]

    def resolve_rejected_edges(self, ontology: Ontology) -> set[Edge]:
        """Return the rejected edges, with each merged or obsolete id mapped to its replacements in `ontology`.

        A verdict recorded under the current ids overrides a rejection recorded under earlier ones.
        """
        rejected_edges = {row.edge for row in self.rows if row.verdict == "rejected"}
        replacements = {new_edge for edge in rejected_edges for new_edge in ontology.resolve_edge(edge)}
        return rejected_edges | (replacements - {row.edge for row in self.rows if row.verdict})
