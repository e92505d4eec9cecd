"""Decoding of CSV, TSV and XLSX files into grids of cell text and formatting."""

import csv
import io
import json
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

from msgspec import Struct, field

from ontosub.formats.sheets.model import SheetError
from ontosub.formats.writers.escaping import unescape_formula

DELIMITERS = "\t,;|"
ENCODING_HINT = "the file is not Unicode and its encoding is unknown: save it as CSV UTF-8 or XLSX"
SAVE_AS_HINT = "Save it as XLSX, CSV UTF-8 or TSV."

_MAX_UNCOMPRESSED_BYTES = 1 << 30
_UNSUPPORTED_ARCHIVES = {
    "content.xml": "an OpenDocument (ODS) file",
    "Index/Document.iwa": "an Apple Numbers file",
    "Index.zip": "an Apple Numbers file",
    "xl/workbook.bin": "a binary Excel (XLSB) workbook",
}
_DEFAULT_COLOURS = {"000000", "FFFFFF", "theme 0", "theme 1", *(f"indexed {index}" for index in (0, 1, 8, 9, 64, 65))}


class GridRow(Struct):
    """One row of a worksheet or one record of a text file."""

    number: int
    cells: dict[int, str] = field(default_factory=dict)
    """The stripped text of each non-empty cell, by 0-based column index."""
    field_count: int = 0
    """The number of fields in a text record, or 0 in a worksheet."""
    colours: frozenset[tuple[int, str]] = frozenset()
    """The column index and the value of each fill or font colour other than black and white."""
    strikethrough_indices: frozenset[int] = frozenset()
    has_note: bool = False
    is_hidden: bool = False


class Grid(Struct):
    """The non-empty rows of a worksheet or a text file."""

    rows: list[GridRow]
    worksheet: str = ""
    """Empty unless the workbook has several worksheets."""
    delimiter: str = ""
    has_unknown_encoding: bool = False
    """True if the file is not Unicode. Its non-ASCII characters are then decoded as Windows-1252, and unreliable."""


def is_workbook(data: bytes) -> bool:
    """Return whether `data` has the signature of a zip archive or an OLE compound file."""
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def parse_delimited_text(data: bytes, delimiter: str) -> Grid:
    """Split the text file `data` into records at `delimiter`."""
    try:
        # This recognizes UTF-8, UTF-16 and UTF-32, with or without a byte order mark.
        text, has_unknown_encoding = data.decode(json.detect_encoding(data)), False
    except UnicodeDecodeError:
        text, has_unknown_encoding = data.decode("cp1252", "replace").removeprefix("ï»¿"), True
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    rows: list[GridRow] = []
    number = 0
    try:
        for number, fields in enumerate(reader, 1):
            if cells := {index: value for index, cell in enumerate(fields) if (value := _clean_cell(cell))}:
                rows.append(GridRow(number, cells, len(fields)))
    except csv.Error as error:
        message = f"Row {number + 1} cannot be parsed ({error}). Look for an unclosed quotation mark."
        raise SheetError(message) from error
    return Grid(rows, "", delimiter, has_unknown_encoding)


def parse_workbook(data: bytes) -> list[Grid]:
    """Return a grid for each worksheet of the XLSX file `data`, or raise a `SheetError` for another format."""
    import openpyxl

    if not data.startswith(b"PK"):
        raise SheetError(f"The sheet is an XLS workbook or is password-protected, and cannot be read. {SAVE_AS_HINT}")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive, warnings.catch_warnings(action="ignore"):
            _check_archive(archive)
            worksheets = openpyxl.load_workbook(io.BytesIO(data), data_only=True, rich_text=True).worksheets
        return [Grid(list(_read_rows(sheet)), sheet.title if len(worksheets) > 1 else "") for sheet in worksheets]
    except SheetError:
        raise
    except Exception as error:  # openpyxl propagates any exception of its zip and XML parsers.
        raise SheetError(f"The sheet is truncated, corrupt or not an XLSX workbook. {SAVE_AS_HINT}") from error


def _check_archive(archive: zipfile.ZipFile) -> None:
    for member_name, description in _UNSUPPORTED_ARCHIVES.items():
        if member_name in archive.namelist():
            raise SheetError(f"The sheet is {description}, which OntoSub does not read. {SAVE_AS_HINT}")
    if sum(member.file_size for member in archive.infolist()) > _MAX_UNCOMPRESSED_BYTES:
        raise SheetError(f"The workbook exceeds {_MAX_UNCOMPRESSED_BYTES >> 30} GB uncompressed. Save it as CSV UTF-8.")


def _read_rows(worksheet: Any) -> Iterator[GridRow]:
    rows: dict[int, GridRow] = {}
    styles: dict[int, tuple[set[str], bool]] = {}
    # `iter_rows` would allocate the whole bounding box, which one formatted cell can extend to 17 billion cells.
    for (number, column_number), cell in sorted(worksheet._cells.items()):
        row, index = rows.setdefault(number, GridRow(number)), column_number - 1
        if cell.style_id not in styles:
            styles[cell.style_id] = _read_colours(cell), cell.font.strike
        colours, has_strikethrough = styles[cell.style_id]
        row.colours |= {(index, colour) for colour in colours}
        row.has_note |= cell.comment is not None
        if cell.value is not None and (text := _clean_cell(str(cell.value))):
            row.cells[index] = text
            text_runs = cell.value if isinstance(cell.value, list) else ()
            if has_strikethrough or any(not isinstance(run, str) and run.font.strike for run in text_runs):
                row.strikethrough_indices |= {index}
    for merged_range in worksheet.merged_cells.ranges:
        if merged_range.min_row in rows and (
            text := rows[merged_range.min_row].cells.get(merged_range.min_col - 1, "")
        ):
            for number in range(merged_range.min_row + 1, merged_range.max_row + 1):
                rows[number].cells[merged_range.min_col - 1] = text
    for number, row in rows.items():
        if row.cells:
            dimension = worksheet.row_dimensions[number]
            row.is_hidden = dimension.hidden or dimension.height == 0 or worksheet.sheet_state != "visible"
            yield row


def _read_colours(cell: Any) -> set[str]:
    # Spreadsheets underline and colour an IRI automatically, as a hyperlink.
    font_colour = None if cell.font.underline else cell.font.color
    fill_colour = cell.fill.fgColor if getattr(cell.fill, "patternType", None) else None
    return {
        f"{colour.value[-6:] if colour.type == 'rgb' else f'{colour.type} {colour.value}'}{colour.tint or ''}"
        for colour in (font_colour, fill_colour)
        if colour is not None and colour.type != "auto"
    } - _DEFAULT_COLOURS


def _clean_cell(text: str) -> str:
    """Strip whitespace, zero-width characters and the formula escape, which survives saving a CSV file as XLSX."""
    return unescape_formula(text).strip().strip("\u200b\u200e\u200f\u2060\ufeff").strip()
