"""Escaping of users' text, so that it cannot terminate a comment or a row, or be evaluated as a formula."""

import re

# Leading apostrophes match too, so that text which starts with `'=` survives a round trip.
_FORMULA_PREFIX = re.compile(r"['\s]*[=+\-@]")


def collapse_lines(text: str) -> str:
    r"""Return `text` with each run of line breaks and control characters replaced by a space.

    >>> collapse_lines("saw\nis_a: EX:1\x00")
    'saw is_a: EX:1'
    """
    if text.isprintable():
        return text.strip()
    return " ".join(re.sub("[\0-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", " ", text).split())


def escape_formula(cell: str) -> str:
    """Prefix the CSV or TSV `cell` with an apostrophe if a spreadsheet would evaluate it as a formula.

    >>> escape_formula("=1+1"), unescape_formula(escape_formula("=1+1"))
    ("'=1+1", '=1+1')
    """
    return "'" + cell if _FORMULA_PREFIX.match(cell) else cell


def unescape_formula(cell: str) -> str:
    """Remove the apostrophe that `escape_formula` added to `cell`."""
    return cell.removeprefix("'") if _FORMULA_PREFIX.match(cell) else cell
