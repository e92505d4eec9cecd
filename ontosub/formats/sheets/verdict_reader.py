"""Extraction of a row's verdict from all of its columns and its formatting."""

import re

from ontosub.formats.sheets.grids import ENCODING_HINT, GridRow
from ontosub.formats.sheets.model import Verdict
from ontosub.formats.sheets.tables import Column, Table
from ontosub.formats.sheets.verdicts import Polarity, parse_verdict

_VERDICT_HINT = 'write accepted, rejected or unsure in a column "verdict"'


class VerdictReader:
    """Reads the verdicts of `data_rows`, which belong to `table`."""

    def __init__(self, table: Table, data_rows: list[GridRow]) -> None:
        self.columns = table.classify_columns(data_rows)
        self.has_verdict_column = any(column.polarity for column in self.columns)
        self._has_unknown_encoding = table.grid.has_unknown_encoding
        self._term_indices = {table.field_indices[name] for name in ("subject", "parent")}
        # A colour that every row has is the style of a column.
        self._common_colours = frozenset.intersection(*[row.colours for row in data_rows] or [frozenset()])

    def read_verdict(self, row: GridRow) -> Verdict:
        """Return the verdict of `row`, or raise a `ValueError` if its cells are unclear or contradict each other."""
        column_by_verdict: dict[Verdict, Column] = {}
        ambiguous_cells: list[tuple[Column, str]] = []
        for column in self.columns:
            if cell := row.cells.get(column.index):
                verdict = parse_verdict(cell, column.polarity) if column.polarity else None
                if verdict:
                    column_by_verdict.setdefault(verdict, column)
                elif verdict is None:
                    ambiguous_cells.append((column, cell))
        if len(column_by_verdict) > 1:
            raise ValueError(
                " but ".join(f"{column.description} says {verdict}" for verdict, column in column_by_verdict.items())
            )
        verdict = next(iter(column_by_verdict), "")
        for column, cell in ambiguous_cells:
            if _is_blocking_cell(column, cell, verdict):
                hint = ENCODING_HINT if self._has_unknown_encoding and not cell.isascii() else _VERDICT_HINT
                raise ValueError(f'"{cell}" in {column.description} is not a clear verdict: {hint}')
        if verdict == "accepted" and row.strikethrough_indices & {
            *self._term_indices,
            column_by_verdict[verdict].index,
        }:
            raise ValueError("the row is accepted but struck through: clear the formatting or change the verdict")
        return verdict

    def find_implicit_verdict(self, row: GridRow) -> str:
        """Describe what may stand for a verdict in the unreviewed `row`, or return "" if nothing does."""
        formatting = {
            "is hidden": row.is_hidden,
            "is struck through": row.strikethrough_indices,
            "is coloured": row.colours - self._common_colours,
            "has a cell note": row.has_note,
        }
        for description, is_present in formatting.items():
            if is_present:
                return f"the row {description} and has no verdict: undo that, delete the row, or {_VERDICT_HINT}"
        for column in self.columns:
            if (cell := row.cells.get(column.index)) and _is_possible_verdict(column, cell):
                return f"{column.description} may hold a verdict: delete the column, or {_VERDICT_HINT}"
        return ""


def _is_blocking_cell(column: Column, cell: str, verdict: Verdict) -> bool:
    """Return whether `cell`, which is no clear verdict, invalidates a row whose other columns state `verdict`."""
    if column.polarity is Polarity.POSITIVE:
        return True
    if column.is_metadata:
        return verdict == "accepted" and parse_verdict(cell) == "rejected"
    boolean_verdict = parse_verdict(cell, Polarity.POSITIVE)
    if verdict == "accepted" and column.polarity is Polarity.NEGATIVE:
        return boolean_verdict != "rejected"
    if verdict == "accepted":
        return boolean_verdict == "rejected" and column.may_hold_verdict(cell)
    return not verdict and (column.polarity is not None or column.may_hold_verdict(cell))


def _is_possible_verdict(column: Column, cell: str) -> bool:
    """Return whether `cell` starts with a verdict, or is a short phrase that may be one in any language."""
    if column.may_hold_verdict(cell):
        return True
    if column.is_generated:
        return False
    first_clause = re.split(r"[,;:.(]| [-–—] | because ", cell)[0].strip()
    is_short_phrase = len(cell.split()) <= 3 and not re.search(r"[\d:/@]", cell)
    starts_with_verdict = len(first_clause) > 1 and column.may_hold_verdict(first_clause)
    return starts_with_verdict or (is_short_phrase and not column.is_metadata)
