"""Parse errors, and the limits on input."""

from ontosub.errors import OntoSubError

MAX_BYTES = 4 * 2**30
"""The maximum size of an upload, compressed or decompressed."""
MAX_COMPRESSION_RATIO = 250
"""Ontologies have a ratio of 5 to 70, and decompression bombs of about 1,000."""
MAX_FILES = 10_000
MAX_NESTING = 100


class ReadError(OntoSubError):
    """The input `file` cannot be parsed. `cause` says why, and `line` is 1-based.

    >>> print(ReadError("a parenthesis is not closed", line=7, file="tools.ofn"))
    tools.ofn, line 7: a parenthesis is not closed
    """

    def __init__(self, cause: str, line: int | None = None, file: str = "") -> None:
        super().__init__(cause)
        self.cause, self.line, self.file = cause, line, file

    def __str__(self) -> str:
        location = ", ".join(part for part in (self.file, f"line {self.line}" if self.line else "") if part)
        return f"{location}: {self.cause}" if location else self.cause


def make_nesting_error(line: int | None = None) -> ReadError:
    """Return the error for nesting deeper than `MAX_NESTING` at `line`."""
    return ReadError(f"the nesting is deeper than the limit of {MAX_NESTING} levels", line)


def make_truncation_error(evidence: str, line: int | None) -> ReadError:
    """Return the error for a file that ends prematurely at `line`, as `evidence` shows."""
    return ReadError(f"the file seems to be cut off ({evidence}). Download or save it again.", line)


def quote_text(text: str) -> str:
    """Quote at most 60 characters of `text` for an error message."""
    return repr(text if len(text) <= 60 else text[:57] + "...")
