"""``ontosub apply``."""

import argparse
import datetime
from pathlib import Path
from typing import TYPE_CHECKING, cast

from msgspec import structs

from ontosub.cli.arguments import add_input_arguments, load_input, load_sheet
from ontosub.cli.console import create_stage_printer, print_messages, print_warnings
from ontosub.errors import OntoSubError

if TYPE_CHECKING:
    from ontosub.export import ExportFormat, ExportSource
    from ontosub.formats.sheets import SheetRow

_FORMAT_BY_SUFFIX = {
    ".diff": "diff",
    ".patch": "diff",
    ".robot.tsv": "robot",
    ".kgcl": "kgcl",
    ".tsv": "tsv",
    ".csv": "csv",
    ".xlsx": "xlsx",
}
_FORMATS = ("ontology", *dict.fromkeys(_FORMAT_BY_SUFFIX.values()))


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the arguments of the command to `parser`."""
    add_input_arguments(parser)
    parser.add_argument("sheet", type=Path, metavar="SHEET", help="a sheet with the columns subject and parent")
    parser.add_argument("--out", type=Path, required=True, help="the new file, whose extension selects the export")
    parser.add_argument("--to", metavar="EXPORT", help=", ".join(_FORMATS))
    parser.add_argument("--accept-all", action="store_true", help="also apply the rows that have no verdict")
    parser.add_argument(
        "--refuse-clashes",
        action=argparse.BooleanOptionalAction,
        default=True,
        help="write nothing if the edges contradict the ontology; on by default",
    )
    parser.add_argument("--contributor", default="", metavar="ORCID", help="for rows that name none")
    parser.add_argument(
        "--date", type=datetime.date.fromisoformat, metavar="YYYY-MM-DD", help="for rows that have none"
    )


def run_command(args: argparse.Namespace) -> None:
    """Write the accepted rows of the sheet as an export, or all of its rows as a sheet of another type."""
    from ontosub.export import ExportSource, output_files
    from ontosub.formats.sheets import SHEET_FORMATS, serialize_sheet

    output_format = _select_format(args)
    upload, ontology = load_input(args)
    input_paths = [*output_files.list_source_paths(args.file, upload), args.sheet]
    if output_format == "ontology":
        output_files.check_ontology_output_path(args.out, input_paths, upload)
    else:
        output_files.check_output_path(args.out, input_paths, create_parents=True)
    sheet = load_sheet(args.sheet, ontology)
    accepted_rows = sheet.select_accepted_rows(args.accept_all)
    if sheet_format := SHEET_FORMATS.get(f".{output_format}"):
        accepted_edges = {row.edge for row in accepted_rows}
        rows = [structs.replace(row, verdict="accepted") if row.edge in accepted_edges else row for row in sheet.rows]
        output_files.write_files({args.out: serialize_sheet(sheet_format, ontology, [], rows)}, input_paths)
        print_messages(f"Wrote {args.out}, a review sheet. For a ROBOT template, name it *.robot.tsv.")
        return
    source = ExportSource(upload, ontology, progress=create_stage_printer())
    rejected_edges = sheet.resolve_rejected_edges(ontology)
    for index, row in enumerate(accepted_rows):
        if row.verdict and len(successors := ontology.resolve_edge(row.edge)) == 1:
            accepted_rows[index] = row = structs.replace(row, edge=successors[0])
        if source.resolve_merged_ids(row.edge) in rejected_edges:
            raise OntoSubError(f"{row.location}: another row rejects this edge under another id of the same term.")
    _export_rows(args, source, accepted_rows, cast("ExportFormat", output_format), input_paths)
    if not sheet.rows:
        print_messages(f"{args.sheet} has no rows.")
    elif not accepted_rows:
        print_messages(
            f"{args.sheet} has no accepted rows. "
            "Fill in its verdict column, or give --accept-all to apply the rows that have no verdict."
        )


def _select_format(args: argparse.Namespace) -> str:
    """Return ``--to``, or else the format that the extension of ``--out`` names."""
    if args.to and args.to not in _FORMATS:
        raise OntoSubError(f'There is no export "{args.to}". Choose from: {", ".join(_FORMATS)}.')
    name = args.out.name.lower().removesuffix(".gz")
    return args.to or next((kind for suffix, kind in _FORMAT_BY_SUFFIX.items() if name.endswith(suffix)), "ontology")


def _export_rows(
    args: argparse.Namespace,
    source: ExportSource,
    rows: list[SheetRow],
    export_format: ExportFormat,
    input_paths: list[Path],
) -> None:
    from ontosub.export import Change, ClashError, export_changes, output_files, to_axiom_changes
    from ontosub.export.exporting import describe_clashes

    changes = [
        Change(
            row.edge,
            row.replaces,
            row.contributor or ("" if "contributor" in row.invalid_columns else args.contributor),
            row.date or (None if "date" in row.invalid_columns else args.date),
        )
        for row in rows
    ]
    try:
        export = export_changes(source, to_axiom_changes(changes), export_format, refuse_clashes=args.refuse_clashes)
    except ClashError as error:
        print_messages(*error.validation.notes)  # They say why a removal that would prevent the clash is not made.
        raise OntoSubError(f"{error} To write them regardless, give --no-refuse-clashes.") from error
    validation = export.validation
    if export_format == "ontology" and validation.patch_result:
        files = output_files.pack_patched_files(validation.patch_result, args.out, input_paths)
    else:
        files = {args.out: export.download[1]}
    output_files.write_files(files, input_paths)
    print_messages(*(skipped.message for skipped in export.skipped))
    print_warnings(*describe_clashes(source.ontology, validation.check), *export.notes)
    removals = f", {len(validation.removed):,} to remove" if validation.removed else ""
    print_messages(f"Wrote {args.out}: {len(validation.added):,} to add{removals}, {len(export.skipped):,} skipped.")
