"""Serialization of suggestions and their reviews as TSV, CSV or XLSX."""

import datetime
import io
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import batched, chain
from operator import attrgetter
from typing import Any, Literal, NamedTuple

from msgspec import Struct, structs

from ontosub.formats.sheets.baseline import encode_baseline
from ontosub.formats.sheets.model import REVIEW_COLUMNS, SheetError, SheetRow
from ontosub.formats.writers.escaping import collapse_lines, escape_formula
from ontosub.ontology import Edge, Ontology
from ontosub.suggestion import Suggestion

type SheetFormat = Literal["tsv", "csv", "xlsx"]
SHEET_FORMATS: dict[str, SheetFormat] = {".tsv": "tsv", ".csv": "csv", ".xlsx": "xlsx"}

_XLSX_MAX_ROWS = 1_048_576
_UNREVIEWED_ROW = SheetRow(Edge("", ""))


class _Record(Struct, gc=False):
    edge: Edge
    suggestion: Suggestion
    row: SheetRow


def format_label(ontology: Ontology, iri: str) -> str:
    """Return the label of `iri` on one line, or "" if the term is unknown or obsolete."""
    return collapse_lines(entity.label) if (entity := ontology.get_entity(iri)) else ""


def _format_definition(ontology: Ontology, iri: str) -> str:
    return collapse_lines(entity.definition) if (entity := ontology.get_entity(iri)) else ""


def _format_parents(ontology: Ontology, edge: Edge) -> str:
    subject_id = ontology.get_subject_id(edge)
    parent_ids = () if subject_id is None else ontology.hierarchy.get_parents(subject_id)
    return " | ".join(collapse_lines(ontology.entities[parent_id].label) for parent_id in parent_ids)


class _ColumnSpec(NamedTuple):
    name: str
    xlsx_width: int
    attribute: str
    """The dotted path of a hashable attribute of `_Record`."""
    format_value: Callable[[Ontology, Any], str] = lambda _, value: str(value or "")
    is_context: bool = False


# Programs read the first 13 columns by position, so a new column goes after them.
_COLUMNS = (
    _ColumnSpec("subject", 16, "edge.subject"),
    _ColumnSpec("parent", 16, "edge.parent"),
    # Nine digits distinguish any two float32 scores, so serialization adds no ties to a ranking.
    _ColumnSpec("score", 8, "suggestion.score", lambda _, score: "" if math.isnan(score) else f"{score:.9g}"),
    _ColumnSpec("subject_label", 30, "edge.subject", format_label),
    _ColumnSpec("parent_label", 30, "edge.parent", format_label),
    _ColumnSpec("relation", 10, "edge.relation"),
    _ColumnSpec("reasons", 50, "suggestion.reasons", lambda _, reasons: collapse_lines(" | ".join(reasons))),
    _ColumnSpec("makes_redundant", 16, "suggestion.redundant", lambda _, iris: "|".join(iris)),
    _ColumnSpec("verdict", 12, "row.verdict"),
    _ColumnSpec("replaces", 16, "row.replaces", lambda _, iris: "|".join(iris)),
    _ColumnSpec("contributor", 22, "row.contributor"),
    _ColumnSpec("date", 12, "row.date"),
    _ColumnSpec("comment", 30, "row.comment"),
    _ColumnSpec("tier", 10, "suggestion.tier"),
    _ColumnSpec("tier_precision", 14, "suggestion.tier_precision"),
    _ColumnSpec("current_parents", 30, "edge", _format_parents, is_context=True),
    _ColumnSpec("subject_definition", 60, "edge.subject", _format_definition, is_context=True),
    _ColumnSpec("parent_definition", 60, "edge.parent", _format_definition, is_context=True),
)
_TRACKING_COLUMNS = (
    _ColumnSpec("discussion", 60, "row.discussion"),
    _ColumnSpec("baseline", 0, "row", lambda _, row: encode_baseline(row)),
)
GENERATED_COLUMN_NAMES = frozenset(column.name for column in _COLUMNS).difference(REVIEW_COLUMNS)


def format_comment(author: str, date: datetime.date | None, text: str) -> str:
    """Return one line of `SheetRow.discussion`.

    >>> format_comment("A. Curator", datetime.date(2024, 2, 1), "Is it a part?")
    'A. Curator (2024-02-01): Is it a part?'
    """
    return collapse_lines(f"{author or 'Anonymous'}{f' ({date})' if date else ''}: {text}")


def serialize_sheet(
    sheet_format: SheetFormat,
    ontology: Ontology,
    suggestions: Sequence[Suggestion],
    rows: Iterable[SheetRow] = (),
    *,
    track_changes: bool = False,
    include_context: bool = True,
) -> bytes:
    """Return a review sheet that lists `suggestions` in order, followed by the `rows` that match none of them.

    `rows` prefill the review columns. `track_changes` also stores them in a `baseline` column, from which
    `parse_sheet` sets `SheetRow.prefilled`. `include_context` adds the definitions and the current parents.
    """
    if track_changes:
        rows = (structs.replace(row, prefilled=row.prefilled or row) for row in rows)
    rows_by_edge = {row.edge: row for row in rows}
    columns = [column for column in _COLUMNS if include_context or not column.is_context]
    if track_changes or any(row.prefilled or row.discussion for row in rows_by_edge.values()):
        columns += _TRACKING_COLUMNS
    records = [_Record(item.edge, item, rows_by_edge.pop(item.edge, _UNREVIEWED_ROW)) for item in suggestions]
    records += [_Record(edge, Suggestion(edge, math.nan), row) for edge, row in rows_by_edge.items()]
    if sheet_format == "xlsx":
        if len(records) >= _XLSX_MAX_ROWS:
            raise SheetError(f"{len(records):,} rows exceed the XLSX limit of {_XLSX_MAX_ROWS - 1:,}. Use TSV or CSV.")
        return _serialize_workbook(columns, _format_records(ontology, columns, records, _escape_xlsx_cell))
    delimiter = "," if sheet_format == "csv" else "\t"
    cell_rows = _format_records(ontology, columns, records, partial(_escape_delimited_cell, delimiter))
    buffer = io.BytesIO()
    if sheet_format == "csv":
        buffer.write("\ufeff".encode())  # Excel decodes a CSV file as UTF-8 only if it has a byte order mark.
    lines = map(delimiter.join, chain([[column.name for column in columns]], cell_rows))
    for batch in batched(lines, 10_000, strict=False):
        buffer.write(("\n".join(batch) + "\n").encode())
    return buffer.getvalue()


def _format_records(
    ontology: Ontology, columns: list[_ColumnSpec], records: list[_Record], escape_cell: Callable[[str], str]
) -> Iterator[tuple[str, ...]]:
    def format_column(column: _ColumnSpec) -> Iterator[str]:
        # A term recurs in many rows, so the cache makes this several times faster than `csv.writer`.
        format_cell = lru_cache(1 << 16)(lambda value: escape_cell(column.format_value(ontology, value)))
        return map(format_cell, map(attrgetter(column.attribute), records))

    return zip(*map(format_column, columns), strict=True)


def _escape_delimited_cell(delimiter: str, text: str) -> str:
    text = escape_formula(text)
    # The list separator of a CSV file is a comma or a semicolon, depending on the user's locale.
    needs_quotes = '"' in text or not text.isprintable() or (delimiter == "," and ("," in text or ";" in text))
    return '"' + text.replace('"', '""') + '"' if needs_quotes else text


def _escape_xlsx_cell(text: str) -> str:
    # A string cell is never evaluated, so only an apostrophe that the parser would strip needs the formula escape.
    text = "\n".join(map(collapse_lines, text.splitlines()))
    text = escape_formula(text) if text.startswith("'") else text
    # XlsxWriter writes a string of the form <r>...</r> as raw XML. The parser strips the added space.
    return text + " " if text.endswith("</r>") else text


def _serialize_workbook(columns: list[_ColumnSpec], cell_rows: Iterator[tuple[str, ...]]) -> bytes:
    from xlsxwriter import Workbook

    names = [column.name for column in columns]
    score_index, verdict_index = names.index("score"), names.index("verdict")
    buffer = io.BytesIO()
    with Workbook(buffer, {"in_memory": True}) as workbook:  # The other modes create temporary files.
        worksheet = workbook.add_worksheet("Suggestions")
        text_format, score_format = (workbook.add_format({"num_format": code}) for code in ("@", "0.000"))
        for index, column in enumerate(columns):
            cell_format = score_format if index == score_index else text_format
            worksheet.set_column(index, index, column.xlsx_width, cell_format, {"hidden": not column.xlsx_width})
        worksheet.write_row(0, 0, names, workbook.add_format({"bold": True}))
        worksheet.freeze_panes(1, 0)
        row_index = 0
        for row_index, cells in enumerate(cell_rows, 1):
            for index, cell in enumerate(cells):
                if cell and index == score_index:
                    worksheet.write_number(row_index, index, float(cell))
                elif cell:
                    worksheet.write_string(row_index, index, cell)
        worksheet.autofilter(0, 0, row_index, len(names) - 1)
        if row_index:
            validation = {"validate": "list", "source": ["accepted", "rejected", "unsure"]}
            worksheet.data_validation(1, verdict_index, row_index, verdict_index, validation)
    return buffer.getvalue()
