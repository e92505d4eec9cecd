"""Progress and cancellation, through an interface-independent callback."""

from collections.abc import Callable

Progress = Callable[[str, float], None]
"""Called often with a stage's name and its completed fraction, from 0 to 1. It raises to cancel."""


def ignore_progress(stage: str, fraction: float) -> None:
    """Discard the progress report."""
