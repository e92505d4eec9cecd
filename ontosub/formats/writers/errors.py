"""The error that the writers raise."""

from ontosub.errors import OntoSubError


class ExportError(OntoSubError):
    """An export that cannot be written, or that would differ from the requested changes."""
