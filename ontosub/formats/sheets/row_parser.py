"""Conversion of the rows of one table to `SheetRow` values."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from ontosub.formats.sheets.baseline import compute_text_checksum, decode_baseline
from ontosub.formats.sheets.date_parser import DateParser
from ontosub.formats.sheets.diagnostics import Diagnostics
from ontosub.formats.sheets.grids import ENCODING_HINT, GridRow
from ontosub.formats.sheets.model import SheetRow, Verdict
from ontosub.formats.sheets.tables import Table, is_header, is_number
from ontosub.formats.sheets.term_resolver import TermResolver
from ontosub.formats.sheets.verdict_reader import VerdictReader
from ontosub.formats.sheets.verdicts import is_verdict_heading, is_verdict_like
from ontosub.ontology import Edge, Ontology, Relation

_RELATIONS: dict[Relation, str] = {
    "subclass": "(rdfs:)?sub[ _]?class([ _]?of)?|is[ _-]a",
    "type": "(rdf:)?type|instance[ _]of",
}
_TOTALS_LABEL = re.compile(r"(grand |sub ?)?totals?\b|sum(me)?\b|count\b|average\b|gesamt", re.I)


class RowParser:
    """Parses the rows of `table`, and reports to `diagnostics`."""

    def __init__(self, table: Table, ontology: Ontology, resolver: TermResolver, diagnostics: Diagnostics) -> None:
        self._table, self._ontology, self._resolver, self._diagnostics = table, ontology, resolver, diagnostics
        self._has_unknown_encoding = table.grid.has_unknown_encoding
        self._data_rows = [row for row in table.rows if self._is_data_row(row)]
        self.verdict_reader = VerdictReader(table, self._data_rows)
        self._baselines_by_number = {
            row.number: baseline
            for row in self._data_rows
            if (cell := table.get_cell(row, "baseline")) and (baseline := decode_baseline(cell))
        }
        # Lookup by edge still works if the rows were sorted without the baseline column.
        self._baselines_by_edge = {baseline.row.edge: baseline for baseline in self._baselines_by_number.values()}
        prefilled_dates = {number: baseline.row.date for number, baseline in self._baselines_by_number.items()}
        self._date_parser = DateParser(
            (table.get_cell(row, "date"), prefilled_dates.get(row.number)) for row in self._data_rows
        )

    def parse_rows(self) -> Iterator[SheetRow]:
        """Yield each row that has no error."""
        for row in self._data_rows:
            location, verdict = self._table.format_location(row), None
            try:
                self._check_structure(row)
                verdict = self.verdict_reader.read_verdict(row)
                parsed_row = self._parse_row(row, verdict, location)
            except ValueError as error:
                is_unreviewed = verdict == "" and not self._table.get_cell(row, "comment")
                log = self._diagnostics.accept_all_errors if is_unreviewed else self._diagnostics.errors
                log.add(location, str(error))
                continue
            if verdict and row.is_hidden:
                self._diagnostics.warnings.add(location, "the row is hidden, and its verdict is used")
            elif not verdict and (reason := self.verdict_reader.find_implicit_verdict(row)):
                self._diagnostics.accept_all_errors.add(location, reason)
            yield parsed_row

    def _is_data_row(self, row: GridRow) -> bool:
        """Return False for a title, a section heading, a footnote or a totals row."""
        terms = [self._table.get_cell(row, name) for name in ("subject", "parent")]
        if row.number < self._table.header.number:  # A sort can move the header below data rows.
            return all(map(self._resolver.is_term_like, terms))
        if any(map(self._resolver.is_term_like, terms)):
            return True
        first_cell, *other_cells = row.cells.values()
        if _TOTALS_LABEL.match(first_cell):
            return False
        texts = [cell for cell in other_cells if not is_number(cell)]
        if not other_cells and is_verdict_heading(first_cell):
            reason = f'"{first_cell}" has no subject and parent, and may be the verdict of other rows'
            self._diagnostics.accept_all_errors.add(self._table.format_location(row), reason)
        has_both_terms = all(term and not is_number(term) for term in terms)
        return has_both_terms or any(map(is_verdict_like, texts)) or any(map(self._resolver.is_term_like, texts))

    def _check_structure(self, row: GridRow) -> None:
        table = self._table
        if not self._resolver.is_term_like(table.get_cell(row, "subject")) and is_header(row):
            raise ValueError("this header differs from the first: move the second table to its own worksheet")
        if not (delimiter := table.grid.delimiter):
            return
        for index, cell in row.cells.items():
            for line in cell.splitlines()[1:]:
                fields = GridRow(0, dict(enumerate(field.strip('" ') for field in line.split(delimiter))))
                if all(self._resolver.is_term_like(table.get_cell(fields, name)) for name in ("subject", "parent")):
                    line_count = len(cell.splitlines()) - 1
                    raise ValueError(f"a quotation mark is not closed, so one cell includes the next {line_count} rows")
            if index >= table.header.field_count and not is_verdict_like(cell):
                raise ValueError(f'the row has more cells than the header, and "{cell}" has no column')

    def _parse_edge(self, row: GridRow) -> Edge:
        iris = []
        for name in "subject", "parent":
            if not (cell := self._table.get_cell(row, name)):
                raise ValueError(f"the {name} is empty")
            iris.append(self._resolver.resolve_term(cell, self._has_unknown_encoding))
        subject, parent = iris
        if not (cell := self._table.get_cell(row, "relation")):
            is_individual = subject in self._ontology.individual_ids and subject not in self._ontology.class_ids
            return Edge(subject, parent, "type" if is_individual else "subclass")
        for relation, pattern in _RELATIONS.items():
            if re.fullmatch(pattern, cell, re.I):
                return Edge(subject, parent, relation)
        raise ValueError(f'the relation "{cell}" is not one of: {", ".join(_RELATIONS)}')

    def _parse_row(self, row: GridRow, verdict: Verdict, location: str) -> SheetRow:
        edge = self._parse_edge(row)
        prefilled = self._find_prefilled_row(row, edge, location)
        original = prefilled or SheetRow(edge)
        parsers: dict[str, Callable[[str], Any]] = {
            "replaces": lambda cell: self._resolver.resolve_term_list(cell, self._has_unknown_encoding),
            "contributor": lambda cell: self._parse_contributor(cell, original.contributor),
            "date": lambda cell: self._date_parser.parse_date(cell, original.date),
        }
        values, invalid_columns = {}, []
        for name, parse_cell in parsers.items():
            try:
                if cell := self._table.get_cell(row, name):
                    values[name] = parse_cell(cell)
            except ValueError as error:
                if name == "replaces" and verdict in ("accepted", ""):
                    raise ValueError(f'in column "replaces", {error}') from error
                self._diagnostics.warnings.add(location, f"the {name} cell is ignored: {error}")
                invalid_columns.append(name)
        comment = self._table.get_cell(row, "comment").replace("\r\n", "\n")
        if self._has_unknown_encoding and not comment.isascii():
            self._diagnostics.warnings.add(location, f"the comment may be garbled, because {ENCODING_HINT}")
        return SheetRow(
            edge,
            verdict,
            comment=comment,
            discussion=self._table.get_cell(row, "discussion"),
            location=location,
            prefilled=prefilled,
            invalid_columns=tuple(invalid_columns),
            **values,
        )

    def _find_prefilled_row(self, row: GridRow, edge: Edge, location: str) -> SheetRow | None:
        baseline = self._baselines_by_edge.get(edge)
        discussion = self._table.get_cell(row, "discussion")
        expected_checksum = baseline.discussion_checksum if baseline else 0
        if discussion and compute_text_checksum(discussion) != expected_checksum:
            self._diagnostics.warnings.add(location, 'edits to "discussion" are ignored: write in "comment"')
        if baseline:
            return baseline.row
        if row_baseline := self._baselines_by_number.get(row.number):
            # The subject or the parent was edited, so the verdict is new and the prefilled provenance does not apply.
            names = [name for name in ("contributor", "date") if self._table.get_cell(row, name)]
            return SheetRow(edge, **{name: getattr(row_baseline.row, name) for name in names})
        if self._table.get_cell(row, "baseline"):
            self._diagnostics.warnings.add(location, "the baseline cell is corrupt, so every cell counts as changed")
        return None

    def _parse_contributor(self, cell: str, prefilled: str) -> str:
        is_lossy = self._has_unknown_encoding or "?" in cell
        if cell.split() == prefilled.split() or (is_lossy and _is_transcoding_of(cell, prefilled)):
            return prefilled
        if self._has_unknown_encoding and not cell.isascii():
            raise ValueError(f"its non-ASCII characters are unreliable, because {ENCODING_HINT}")
        if "?" in cell or "\ufffd" in cell or _is_mojibake(cell):
            raise ValueError(f'"{cell}" was garbled by a conversion to another encoding: type it again')
        if re.fullmatch(r"[\d.,]+(E\+\d+)?|#[A-Z/0]+!?|\W+|[Nn]/[Aa]", cell):
            raise ValueError(f'"{cell}" is not a name or an ORCID')
        return cell


def _is_transcoding_of(cell: str, original: str) -> bool:
    """Return whether `cell` is `original` with only its non-ASCII characters replaced."""
    return len(cell) == len(original) and all(a == b or not b.isascii() for a, b in zip(cell, original, strict=True))


def _is_mojibake(text: str) -> bool:
    """Return whether `text` is UTF-8 that was decoded as Windows-1252 or Mac Roman."""
    try:
        return "√" in text or text.encode("cp1252").decode() != text
    except UnicodeError:
        return False
