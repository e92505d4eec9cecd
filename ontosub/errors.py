"""The root of the errors that are shown to users as they are, without a traceback."""


class OntoSubError(Exception):
    """A problem that the user can fix. The message names the cause and its location."""
