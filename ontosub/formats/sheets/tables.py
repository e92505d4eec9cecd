"""Header detection, and the classification of each column by its heading and its values."""

import re
from collections import defaultdict
from functools import lru_cache

from msgspec import Struct

from ontosub.formats.sheets.grids import (
    DELIMITERS,
    SAVE_AS_HINT,
    Grid,
    GridRow,
    is_workbook,
    parse_delimited_text,
    parse_workbook,
)
from ontosub.formats.sheets.model import SheetError
from ontosub.formats.sheets.serializer import GENERATED_COLUMN_NAMES
from ontosub.formats.sheets.verdicts import Polarity, classify_heading, is_verdict_like, normalize_word, parse_verdict

_FIELD_HEADINGS = {
    "subject": "subject( iri| id| curie)?",
    "parent": "parent( iri| id| curie)?",
    "relation": "relation",
    "replaces": "replaces",
    "contributor": "contributor|orcid",
    "date": "date",
    "comment": "comments?",
    "discussion": "discussion",
    "baseline": "baseline",
}
# These columns quote the ontology, in which "NO" or "accepted" can be a label.
_ONTOLOGY_TEXT_HEADING = r"(\w+ )*(labels?|definitions?|synonyms?|parents)|(subject|parent|term|class) name"
_METADATA_HEADING = (
    r"(\w+ )*(notes?|comments?|remarks?|reasons?|rationale|description|evidence|sources?|references?|refs?|xrefs?|pmid"
    "|doi|url|link|ticket|issue|id|nr|number|row|line|index|rank|count|score|confidence|priority|batch|group"
    "|category|name|author|curator|reviewer|editor|contributor|orcid|by|date|time|timestamp)|no?|#"
)
_NUMBER = re.compile(r"[+-]?[\d.,]*\d[\d.,]*%?")


class Column(Struct, frozen=True):
    """A column that may hold verdicts."""

    index: int
    description: str
    """The heading, or the column number if there is none, formatted for messages."""
    polarity: Polarity | None
    """None unless the heading or the values show that this is a verdict column."""
    is_metadata: bool
    """True if the heading names other content, such as notes."""
    is_generated: bool
    """True if OntoSub fills this column."""
    is_numeric: bool
    """True if 0 and 1 are quantities in this column rather than booleans."""

    def may_hold_verdict(self, cell: str) -> bool:
        """Return whether `cell` of this column is a verdict word or mark."""
        return is_verdict_like(cell) and not (self.is_numeric and is_number(cell))


class Table:
    """A grid with a header row."""

    def __init__(self, grid: Grid, header: GridRow) -> None:
        self.grid, self.header = grid, header
        self.rows = [row for row in grid.rows if row.cells != header.cells]
        self.field_indices: dict[str, int] = {}
        for index, heading in header.cells.items():
            if (name := _match_field(heading)) and self.field_indices.setdefault(name, index) != index:
                first_heading = header.cells[self.field_indices[name]]
                raise SheetError(f'The sheet has two {name} columns, "{first_heading}" and "{heading}". Keep one.')

    def get_cell(self, row: GridRow, field_name: str) -> str:
        """Return the cell of `row` in the column `field_name`, or "" if there is no such column."""
        return row.cells.get(self.field_indices.get(field_name, -1), "")

    def format_location(self, row: GridRow) -> str:
        """Return the position of `row` for a message."""
        return f"Row {row.number}" + (f' of worksheet "{self.grid.worksheet}"' if self.grid.worksheet else "")

    def classify_columns(self, data_rows: list[GridRow]) -> list[Column]:
        """Return the columns that may hold verdicts, judged by their headings and their values in `data_rows`."""
        values: defaultdict[int, set[str]] = defaultdict(set, {index: set() for index in self.header.cells})
        for row in data_rows:
            for index, cell in row.cells.items():
                values[index].add(cell)
        columns = (_classify_column(index, self.header.cells.get(index, ""), values[index]) for index in sorted(values))
        return list(filter(None, columns))


def _classify_column(index: int, heading: str, cells: set[str]) -> Column | None:
    normalized_heading = _normalize_heading(heading)
    is_generated = normalized_heading.replace(" ", "_") in GENERATED_COLUMN_NAMES
    if _match_field(heading) not in ("", "contributor", "date", "comment"):
        return None
    # In machine learning, a column "label" holds the verdict.
    if re.fullmatch(_ONTOLOGY_TEXT_HEADING, normalized_heading) and (
        is_generated or not cells or not all(map(is_verdict_like, cells))
    ):
        return None
    # A filled cell under "rejected by" or "approval date" implies a verdict.
    implies_verdict = bool(re.search("accept|approv|reject", normalized_heading))
    is_metadata = is_generated or (bool(re.fullmatch(_METADATA_HEADING, normalized_heading)) and not implies_verdict)
    polarity = None if is_metadata else classify_heading(normalized_heading)
    if not is_metadata and not polarity and (implies_verdict or any(map(parse_verdict, cells))):
        polarity = Polarity.UNCLEAR
    is_numeric = is_metadata or any(is_number(cell) and not is_verdict_like(cell) for cell in cells)
    description = f'column "{heading}"' if heading else f"column {index + 1} (no heading)"
    return Column(index, description, polarity, is_metadata, is_generated, is_numeric)


def is_number(cell: str) -> bool:
    """Return whether `cell` is a number or a percentage."""
    return bool(_NUMBER.fullmatch(cell))


def is_header(row: GridRow) -> bool:
    """Return whether `row` has the headings of the subject and the parent column."""
    return {"subject", "parent"} <= {_match_field(cell) for cell in row.cells.values() if len(cell) < 30}


def parse_tables(data: bytes) -> tuple[list[Table], list[Grid]]:
    """Return the tables of the file `data`, and its non-empty worksheets that have no header row."""
    if is_workbook(data):
        grids = [grid for grid in parse_workbook(data) if grid.rows]
        headers = [(grid, next(filter(is_header, grid.rows), None)) for grid in grids]
        if tables := [Table(grid, header) for grid, header in headers if header]:
            return tables, [grid for grid, header in headers if not header]
    else:
        for delimiter in DELIMITERS:
            grid = parse_delimited_text(data, delimiter)
            if header := next(filter(is_header, grid.rows), None):
                return [Table(grid, header)], []
        if b"\0" in data:
            raise SheetError(f"The sheet is a binary file, or UTF-16 text that cannot be decoded. {SAVE_AS_HINT}")
    raise SheetError(f'The sheet needs a header row with the columns "subject" and "parent". {SAVE_AS_HINT}')


def _normalize_heading(heading: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", normalize_word(heading))) or heading


@lru_cache(1024)
def _match_field(heading: str) -> str:
    normalized_heading = _normalize_heading(heading)
    return next((name for name, pattern in _FIELD_HEADINGS.items() if re.fullmatch(pattern, normalized_heading)), "")
