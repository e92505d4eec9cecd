"""``ontosub embed``."""

import argparse
import sys
from contextlib import nullcontext
from pathlib import Path

from ontosub.atomic import open_atomic
from ontosub.cli.arguments import add_embedding_arguments, add_input_arguments, build_settings, load_input
from ontosub.cli.console import create_stage_printer
from ontosub.errors import OntoSubError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the arguments of the command to `parser`."""
    add_input_arguments(parser)
    parser.add_argument("--out", type=Path, help="by default, standard output")
    add_embedding_arguments(parser)


def run_command(args: argparse.Namespace) -> None:
    """Write the concatenated entity vectors in word2vec text format."""
    from ontosub.embeddings import format_word2vec_lines
    from ontosub.export.output_files import check_output_path, list_source_paths
    from ontosub.ranking.training import build_embeddings, concatenate_embeddings

    if args.dim == "auto":
        raise OntoSubError("embed has no ranker to select a dimension for. Give --dim a number.")
    settings = build_settings(args)
    upload, ontology = load_input(args)
    source_paths = list_source_paths(args.file, upload)
    if args.out:
        check_output_path(args.out, source_paths)
    vectors = concatenate_embeddings(build_embeddings(ontology, settings, create_stage_printer()))
    with open_atomic(args.out, source_paths) if args.out else nullcontext(sys.stdout.buffer) as file:
        file.writelines(line.encode() for line in format_word2vec_lines(ontology, vectors))
