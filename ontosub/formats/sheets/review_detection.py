"""Detection of review data in a file that is about to be overwritten."""

import re

from ontosub.formats.sheets.model import REVIEW_COLUMNS
from ontosub.formats.sheets.serializer import GENERATED_COLUMN_NAMES
from ontosub.formats.sheets.tables import parse_tables
from ontosub.formats.sheets.verdict_reader import VerdictReader


def contains_review(data: bytes) -> bool:
    """Return whether the sheet `data` holds review data: verdicts, comments, formatting or hand-written edges.

    Raises a `SheetError` if `data` is neither blank nor a sheet.
    """
    if not data.strip():
        return False
    tables, headerless_grids = parse_tables(_drop_unreviewed_lines(data))
    for table in tables:
        reader = VerdictReader(table, table.rows)
        review_indices = {column.index for column in reader.columns if not column.is_generated}
        review_indices |= {table.field_indices.get(name, -1) for name in ("replaces", "discussion")}
        score_indices = {index for index, heading in table.header.cells.items() if heading == "score"}
        for row in table.rows:
            if review_indices & row.cells.keys() or reader.find_implicit_verdict(row):
                return True
            if score_indices.isdisjoint(row.cells):
                return True
    return bool(headerless_grids)


def _drop_unreviewed_lines(data: bytes) -> bytes:
    """Delete the unedited rows from a TSV or CSV file that OntoSub wrote, which may have millions of them."""
    if not (header := re.match(rb"(?:\xef\xbb\xbf)?(subject([\t,])parent\2score[\w\t,]*)\n", data)):
        return data
    delimiter = header[2].decode()
    patterns = {
        **dict.fromkeys(GENERATED_COLUMN_NAMES, rf'(?:"(?:[^"\n]++|"")*+"|[^"{delimiter}\n]*+)'),
        **dict.fromkeys(REVIEW_COLUMNS, ""),
        "score": "[0-9.e-]+",
    }
    field_patterns = (patterns.get(name, "") for name in header[1].decode().split(delimiter))
    return re.sub(f"(?m)^{delimiter.join(field_patterns)}\n".encode(), b"", data)
