"""The arguments that several commands share, and their conversion to an ontology and `Settings`."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING, get_args

import msgspec

from ontosub.cli.console import print_warnings
from ontosub.settings import Method, Settings

if TYPE_CHECKING:
    from ontosub.formats import Upload
    from ontosub.formats.sheets import Sheet
    from ontosub.ontology import Ontology


def add_input_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the ontology file and the options for reading it."""
    parser.add_argument("file", type=Path, metavar="FILE", help="the ontology, plain or in gz or zip")
    parser.add_argument("--language", default="en", metavar="TAG", help="the labels to prefer (default: en)")
    parser.add_argument("--own", action="append", metavar="PREFIX", help="an IRI prefix of own terms; repeatable")


def add_ranker_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options that select a ranker and its embeddings."""
    parser.add_argument("--method", choices=get_args(Method), help="the ranker; forest is the paper's")
    parser.add_argument("--self-matching", nargs="?", const=True, choices=["auto"], help="on by default")
    parser.add_argument("--no-self-matching", dest="self_matching", action="store_const", const=False)
    add_embedding_arguments(parser)


def add_embedding_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options that select embeddings."""
    parser.add_argument(
        "--embedding", dest="embeddings", action="append", metavar="NAME", help="default: inme; repeat to concatenate"
    )
    parser.add_argument("--dim", type=_parse_dimension, metavar="N", help="of each embedding, or auto (default: 50)")
    parser.add_argument("--seed", type=int, metavar="N")


def load_input(args: argparse.Namespace) -> tuple[Upload, Ontology]:
    """Read the file in `args`, and print its warnings."""
    from ontosub.formats import Upload, read

    upload = Upload.from_path(args.file)
    ontology = read(upload, language=args.language, own=args.own)
    print_warnings(*ontology.warnings)
    return upload, ontology


def load_sheet(path: Path, ontology: Ontology) -> Sheet:
    """Parse the sheet at `path`, and print its warnings."""
    from ontosub.formats.sheets import SheetError, parse_sheet

    try:
        sheet = parse_sheet(path.read_bytes(), ontology)
    except OSError as error:
        raise SheetError(f"{path} cannot be read: {error.strerror}.") from error
    print_warnings(*sheet.warnings)
    return sheet


def build_settings(args: argparse.Namespace) -> Settings:
    """Return the `Settings` that `args` specifies, with defaults for the rest."""
    values = {name: value for name in Settings.__struct_fields__ if (value := getattr(args, name, None)) is not None}
    return msgspec.convert(values, Settings)


def _parse_dimension(text: str) -> int | str:
    if text != "auto" and not text.removeprefix("-").isdecimal():
        raise argparse.ArgumentTypeError(f"expected an integer or auto, got {text!r}")
    return text if text == "auto" else int(text)
