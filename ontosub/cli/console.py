"""Messages and progress on standard error."""

import sys

from ontosub.progress import Progress


def print_messages(*messages: str) -> None:
    """Print each of `messages` on its own line."""
    for message in messages:
        print(message, file=sys.stderr)


def print_warnings(*messages: object) -> None:
    """Print each of `messages` with the prefix ``warning:``."""
    print_messages(*(f"warning: {message}" for message in messages))


def create_stage_printer() -> Progress:
    """Return a progress callback that prints the name of each stage once."""
    printed_stages: set[str] = set()

    def print_stage(stage: str, fraction: float) -> None:
        if stage not in printed_stages:
            printed_stages.add(stage)
            print_messages(f"{stage}...")

    return print_stage
