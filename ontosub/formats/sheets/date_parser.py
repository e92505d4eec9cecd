"""Parsing of dates in the formats that spreadsheets write."""

import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, timedelta

_TIME_SUFFIX = re.compile(r"[T ,]+\d{1,2}:\d\d.*")
_SERIAL_EPOCH = date(1899, 12, 30)
_UNAMBIGUOUS_FORMATS = "%Y %m %d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d %b %y", "%b %d %y"
_NUMERIC_FORMATS = {"DMY": ("%d %m %Y", "%d %m %y"), "MDY": ("%m %d %Y", "%m %d %y"), "YMD": ("%y %m %d",)}


class DateParser:
    """Parses one column. A cell that allows one field order decides the order of cells with the same separator.

    >>> DateParser([("13/02/2024", None)]).parse_date("01/02/2024")
    datetime.date(2024, 2, 1)
    """

    def __init__(self, column: Iterable[tuple[str, date | None]]) -> None:
        """`column` pairs each cell with the date that it was prefilled with, if any."""
        self._orders_by_separator: defaultdict[str, set[str]] = defaultdict(set)
        for cell, prefilled in set(column):
            candidates = _parse_candidates(cell)
            orders = [order for order, value in candidates.items() if value == prefilled] or list(candidates)
            if len(orders) == 1:
                self._orders_by_separator[_get_separator(cell)].update(orders)

    def parse_date(self, cell: str, prefilled: date | None = None) -> date:
        """Return the date in `cell`, or raise a `ValueError` if it is invalid or ambiguous.

        `prefilled` is returned if `cell` is a way to write it.
        """
        candidates = _parse_candidates(cell)
        if not candidates:
            raise ValueError(f'"{cell}" is not a valid date: write it as YYYY-MM-DD')
        if prefilled and prefilled in candidates.values():
            return prefilled
        orders = self._orders_by_separator[_get_separator(cell)] & candidates.keys() or candidates
        values = sorted({candidates[order] for order in orders})
        if len(values) > 1:
            raise ValueError(f'the date "{cell}" could be {" or ".join(map(str, values))}: write it as YYYY-MM-DD')
        return values[0]


def _parse_candidates(cell: str) -> dict[str, date]:
    """Return each possible value of `cell` by field order. The key is "" for a format that has only one order."""
    text = _TIME_SUFFIX.sub("", cell)
    if re.fullmatch(r"[3-6][0-9]{4}([.,][0-9]+)?", text):
        return {"": _SERIAL_EPOCH + timedelta(int(text[:5]))}
    if re.fullmatch("(19|20)[0-9]{6}", text):
        text = f"{text[:4]} {text[4:6]} {text[6:]}"
    fields = " ".join(re.findall(r"[0-9]+|[A-Za-z]{3,}", text))
    candidates = {}
    for order, formats in {"": _UNAMBIGUOUS_FORMATS, **_NUMERIC_FORMATS}.items():
        for date_format in formats:
            with suppress(ValueError):
                value = datetime.strptime(fields, date_format).date()
                # `%y` maps 00 to 68 to this century, but a review is not dated in a future year.
                if "%y" not in date_format or value.year <= date.today().year:
                    candidates[order] = value
    if _get_separator(cell) == "." and "DMY" in candidates:
        candidates.pop("MDY", None)  # No locale writes the month first with dots.
    return candidates


def _get_separator(cell: str) -> str:
    return cell.lstrip("0123456789")[:1]
