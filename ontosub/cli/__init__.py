"""The command line. Each command imports its dependencies when it runs, so that ``--help`` is instant.

A command module has ``add_arguments(parser)`` and ``run_command(args)``, which may return an exit status.
"""

import argparse
import signal
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from types import FrameType

from ontosub.cli import apply, embed, evaluate, inspect, serve, suggest
from ontosub.cli.console import print_messages
from ontosub.errors import OntoSubError

_COMMANDS = {
    "serve": (serve, "start the web app"),
    "inspect": (inspect, "count the entities and axioms of a file"),
    "suggest": (suggest, "write the review queue"),
    "apply": (apply, "add accepted edges to the file"),
    "evaluate": (evaluate, "measure ranking accuracy on held-out edges"),
    "embed": (embed, "write vectors in word2vec text format"),
}
_SIGNAL_STATUS_OFFSET = 128


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command in `argv`, and return its exit status."""
    args = _build_parser().parse_args(argv)
    try:
        with nullcontext() if args.command is serve else _exit_on_termination():  # The server has its own handlers.
            return args.command.run_command(args) or 0
    except (OntoSubError, OSError) as error:
        print_messages(f"ontosub: {error}")
        return 1
    except KeyboardInterrupt:
        return _SIGNAL_STATUS_OFFSET + signal.SIGINT


def _build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="ontosub", description="Find the missing is-a edges in an OWL ontology.")
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, (module, summary) in _COMMANDS.items():
        subparser = subparsers.add_parser(name, help=summary, description=summary.capitalize() + ".")
        subparser.set_defaults(command=module)
        module.add_arguments(subparser)
    return parser


@contextmanager
def _exit_on_termination() -> Iterator[None]:
    """Turn SIGTERM and SIGHUP into `SystemExit`, so that temporary files and child processes are cleaned up."""

    def raise_exit(signal_number: int, frame: FrameType | None) -> None:
        raise SystemExit(_SIGNAL_STATUS_OFFSET + signal_number)

    is_main_thread = threading.current_thread() is threading.main_thread()
    signals = [member for member in signal.Signals if member.name in ("SIGTERM", "SIGHUP") and is_main_thread]
    # A signal that is ignored, as SIGHUP is under nohup, stays ignored.
    signals = [member for member in signals if signal.getsignal(member) == signal.SIG_DFL]
    for member in signals:
        signal.signal(member, raise_exit)
    try:
        yield
    finally:
        for member in signals:
            signal.signal(member, signal.SIG_DFL)
