"""Parsing of a CSV, TSV or XLSX file into a `Sheet`."""

import datetime
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, compress

from msgspec import structs

from ontosub.formats.sheets.diagnostics import Diagnostics
from ontosub.formats.sheets.grids import Grid
from ontosub.formats.sheets.model import Sheet, SheetRow
from ontosub.formats.sheets.row_parser import RowParser
from ontosub.formats.sheets.tables import parse_tables
from ontosub.formats.sheets.term_resolver import TermResolver
from ontosub.ontology import Edge, Ontology


def parse_sheet(data: bytes, ontology: Ontology) -> Sheet:
    """Parse every worksheet of the file `data`, and resolve its terms in `ontology`.

    Raises a `SheetError` if the format is unsupported or there is no header row. Row errors are in `Sheet.errors`.
    """
    tables, headerless_grids = parse_tables(data)
    resolver, diagnostics = TermResolver(ontology), Diagnostics()
    parsers = [RowParser(table, ontology, resolver, diagnostics) for table in tables]
    rows_by_table = [list(parser.parse_rows()) for parser in parsers]
    has_verdicts_by_table = [parser.verdict_reader.has_verdict_column for parser in parsers]
    edges_by_table = [{row.edge for row in rows} for rows in rows_by_table]
    # Without a verdict column, presence in a worksheet may be the verdict, as with "Keep" and "Drop" worksheets.
    if has_verdict_column := any(has_verdicts_by_table):
        expected_edges = set().union(*compress(edges_by_table, has_verdicts_by_table))
    else:
        expected_edges = set.intersection(*(list(filter(None, edges_by_table)) or [set()]))
    for table, edges in zip(tables, edges_by_table, strict=True):
        if edges - expected_edges:
            message = 'it has no verdicts, and lists edges that another worksheet omits: add a column "verdict"'
            diagnostics.errors.add(f'Worksheet "{table.grid.worksheet}"', message)
    for grid in headerless_grids:
        _report_headerless_grid(grid, resolver, diagnostics)
    rows = list(_merge_duplicate_rows(chain.from_iterable(rows_by_table), diagnostics))
    errors, warnings = diagnostics.errors.format_messages(), diagnostics.warnings.format_messages()
    accept_all_errors = diagnostics.accept_all_errors.format_messages()
    if has_verdict_column:
        return Sheet(rows, True, errors, warnings + accept_all_errors, accept_all_errors)
    return Sheet(rows, False, errors + accept_all_errors, warnings, [])


def _report_headerless_grid(grid: Grid, resolver: TermResolver, diagnostics: Diagnostics) -> None:
    location, cause = f'Worksheet "{grid.worksheet}"', 'no header row with the columns "subject" and "parent"'
    if any(sum(map(resolver.is_term_like, row.cells.values())) >= 2 for row in grid.rows):
        diagnostics.errors.add(location, f"it lists terms but has {cause}: add one, or delete the worksheet")
    else:
        diagnostics.warnings.add(location, f"it is ignored, because it has {cause}")


def _merge_duplicate_rows(rows: Iterable[SheetRow], diagnostics: Diagnostics) -> Iterator[SheetRow]:
    """Yield one row per edge, sorted by edge and independent of the order of `rows`."""
    rows_by_edge: defaultdict[Edge, list[SheetRow]] = defaultdict(list)
    for row in rows:
        rows_by_edge[row.edge].append(row)
    for edge, duplicates in sorted(rows_by_edge.items()):
        reviewed_rows = [row for row in duplicates if row.verdict] or duplicates
        if len(verdicts := sorted({row.verdict for row in reviewed_rows})) > 1:
            for row in reviewed_rows:
                message = f"the edge {edge.subject} → {edge.parent} has different verdicts: {', '.join(verdicts)}"
                diagnostics.errors.add(row.location, message)
            continue
        yield structs.replace(
            min(reviewed_rows, key=_get_provenance_sort_key),
            replaces=tuple(sorted({iri for row in reviewed_rows for iri in row.replaces})),
            comment="\n".join(sorted({row.comment for row in duplicates} - {""})),
        )


def _get_provenance_sort_key(row: SheetRow) -> tuple[object, ...]:
    """Sort rows that name a contributor first, then by ascending date."""
    return not row.contributor, row.date or datetime.date.max, row.contributor, row.invalid_columns, row.discussion
