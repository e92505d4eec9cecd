"""``ontosub evaluate``."""

import argparse
from pathlib import Path

import msgspec

from ontosub.cli.arguments import add_input_arguments, add_ranker_arguments, build_settings, load_input
from ontosub.cli.console import create_stage_printer


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the arguments of the command to `parser`."""
    add_input_arguments(parser)
    parser.add_argument("--split", type=Path, metavar="DIRECTORY", help="use its train.tsv, valid.tsv and test.tsv")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    add_ranker_arguments(parser)


def run_command(args: argparse.Namespace) -> None:
    """Print the ranking metrics on held-out edges."""
    from ontosub.analysis.evaluation import evaluate, format_table
    from ontosub.analysis.evaluation_split import read_split

    settings = build_settings(args)
    _, ontology = load_input(args)
    split = read_split(args.split, ontology) if args.split else None
    evaluation = evaluate(ontology, settings, split=split, progress=create_stage_printer())
    print(msgspec.json.encode(evaluation).decode() if args.json else format_table(evaluation))
