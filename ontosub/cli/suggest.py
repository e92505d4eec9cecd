"""``ontosub suggest``."""

import argparse
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

from ontosub.cli.arguments import add_input_arguments, add_ranker_arguments, build_settings, load_input, load_sheet
from ontosub.cli.console import create_stage_printer, print_messages
from ontosub.errors import OntoSubError

if TYPE_CHECKING:
    from ontosub.ontology import Ontology

_FAIL_ABOVE_STATUS = 3
_MAX_LISTED_NAMESPACES = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the arguments of the command to `parser`."""
    add_input_arguments(parser)
    parser.add_argument("--out", type=Path, required=True, help="a .tsv, .csv or .xlsx file")
    parser.add_argument("--per-entity", type=int, metavar="K", help="the most rows for one subject (default: 3)")
    parser.add_argument(
        "--unfiltered", action="store_true", help="rank every entity, with no score threshold and no logical checks"
    )
    parser.add_argument("--verdicts", type=Path, metavar="SHEET", help="skip the edges that this sheet rejects")
    parser.add_argument("--summary", type=Path, metavar="FILE.md", help="also write a summary for a pull request")
    parser.add_argument("--fail-above", type=float, metavar="SCORE", help="exit with 3 if a score reaches SCORE")
    add_ranker_arguments(parser)


def run_command(args: argparse.Namespace) -> int:
    """Write the review queue as a sheet, and return the exit status."""
    from ontosub.export.output_files import check_output_path, list_source_paths, write_files
    from ontosub.formats.sheets import SHEET_FORMATS, markdown_summary, serialize_sheet
    from ontosub.pipeline import run

    settings = build_settings(args)
    upload, ontology = load_input(args)
    source_paths = list_source_paths(args.file, upload)
    if args.summary and args.summary.resolve() == args.out.resolve():
        raise OntoSubError("--summary would overwrite --out. Give them different names.")

    def check_outputs() -> None:
        for path in filter(None, [args.out, args.summary]):
            check_output_path(path, filter(None, [*source_paths, args.verdicts]))

    check_outputs()
    rejected_edges = set()
    if args.verdicts:
        sheet = load_sheet(args.verdicts, ontology)
        sheet.raise_for_errors()
        rejected_edges = sheet.resolve_rejected_edges(ontology)
    result = run(ontology, settings, create_stage_printer(), rejected=rejected_edges)
    suggestions = result.suggestions
    sheet_format = SHEET_FORMATS.get(args.out.suffix.lower(), "tsv")
    files = {args.out: serialize_sheet(sheet_format, ontology, suggestions, include_context=not args.unfiltered)}
    if args.summary:
        files[args.summary] = markdown_summary(ontology, suggestions).encode()
    check_outputs()  # A reviewer may have saved verdicts there during the run.
    write_files(files, source_paths)
    if not args.unfiltered:
        print_messages(_describe_imported_terms(ontology))
    print_messages(*result.checks, f"Wrote {len(suggestions):,} suggestions to {args.out}.")
    if not suggestions:
        print_messages("No is-a edge looks likely to be missing.")
    if args.fail_above is not None and (count := sum(s.score >= args.fail_above for s in suggestions)):
        print_messages(f"{count:,} of them score {args.fail_above} or more.")
        return _FAIL_ABOVE_STATUS
    return 0


def _describe_imported_terms(ontology: Ontology) -> str:
    from ontosub.ontology.namespaces import get_namespace

    counts = Counter(get_namespace(entity.iri) for entity in ontology.entities if not entity.own)
    if not counts:
        return "Terms left out as imported: 0."
    descriptions = [f"{namespace} ({count:,})" for namespace, count in counts.most_common(_MAX_LISTED_NAMESPACES)]
    if len(counts) > len(descriptions):
        descriptions.append(f"and {len(counts) - len(descriptions):,} more namespaces, which inspect --json lists")
    return (
        f"Terms left out as imported: {counts.total():,}, from {', '.join(descriptions)}. "
        "They can be parents, but get no suggestions. To change that, give --own for each of your namespaces."
    )
