"""``ontosub inspect``."""

import argparse
import sys

import msgspec

from ontosub.cli.arguments import add_input_arguments, load_input

_TEXT_FIELDS = "iri", "classes", "subsumptions", "individuals", "memberships", "own", "defined", "deprecated"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the arguments of the command to `parser`."""
    add_input_arguments(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON object, with every label")


def run_command(args: argparse.Namespace) -> None:
    """Print the summary of the ontology."""
    from ontosub.ontology.summary import summarize_ontology

    _, ontology = load_input(args)
    summary = summarize_ontology(ontology)
    if args.json:
        sys.stdout.buffer.write(msgspec.json.encode(summary) + b"\n")
        return
    for name in _TEXT_FIELDS:
        print(f"{name:<14}{getattr(summary, name)}")
