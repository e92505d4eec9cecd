"""Collection of row-level errors and warnings."""

from collections import defaultdict

from ontosub.formats.writers.escaping import collapse_lines

_MAX_LISTED_LOCATIONS = 5
_MAX_MESSAGE_LENGTH = 400


class MessageLog:
    """Messages of one severity. Rows with the same message are reported together."""

    def __init__(self) -> None:
        self._locations_by_message: defaultdict[str, list[str]] = defaultdict(list)

    def add(self, location: str, message: str) -> None:
        """Record `message` for the row or worksheet at `location`."""
        self._locations_by_message[message].append(location)

    def format_messages(self) -> list[str]:
        """Return one sentence per distinct message."""
        sentences = []
        for message, locations in self._locations_by_message.items():
            omitted_count = len(locations) - _MAX_LISTED_LOCATIONS
            suffix = f" and {omitted_count:,} more" if omitted_count > 0 else ""
            text = message if len(message) <= _MAX_MESSAGE_LENGTH else message[:_MAX_MESSAGE_LENGTH] + "…"
            sentences.append(collapse_lines(f"{', '.join(locations[:_MAX_LISTED_LOCATIONS])}{suffix}: {text}."))
        return sentences


class Diagnostics:
    """One log for each of the message lists of `Sheet`."""

    def __init__(self) -> None:
        self.errors, self.warnings, self.accept_all_errors = MessageLog(), MessageLog(), MessageLog()
