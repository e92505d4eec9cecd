"""The `baseline` column: a copy of a row's prefilled values, against which a reviewer's edits are detected.

The value is ASCII and starts with a letter, so no spreadsheet reformats it and no encoding alters it.
"""

import base64
import re
import zlib

import msgspec
from msgspec import Struct, structs

from ontosub.formats.sheets.model import SheetRow

_VERSION_PREFIX = "v1_"


class Baseline(Struct, frozen=True, array_like=True):
    """The prefilled values of one row."""

    row: SheetRow
    discussion_checksum: int


def encode_baseline(row: SheetRow) -> str:
    """Return the `baseline` cell for `row.prefilled`, or "" if that is None."""
    if row.prefilled is None:
        return ""
    values = structs.replace(row.prefilled, replaces=tuple(sorted(row.prefilled.replaces)), discussion="", location="")
    baseline = Baseline(values, compute_text_checksum(row.discussion))
    return _VERSION_PREFIX + base64.urlsafe_b64encode(msgspec.json.encode(baseline)).decode()


def decode_baseline(cell: str) -> Baseline | None:
    """Return the baseline in `cell`, or None if `cell` is empty or corrupt."""
    try:
        return msgspec.json.decode(base64.urlsafe_b64decode(cell.removeprefix(_VERSION_PREFIX)), type=Baseline)
    except ValueError, RecursionError:
        return None


def compute_text_checksum(text: str) -> int:
    """Return a checksum of the ASCII letters and digits of `text`, which every encoding preserves."""
    return zlib.crc32(re.sub("[^A-Za-z0-9]", "", text).encode())
