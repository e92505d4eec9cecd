"""Parse JSON within the nesting limit, and locate its values in the text."""

import json
import re
from functools import cached_property
from typing import Any

from ontosub.formats.parsers.errors import MAX_NESTING, ReadError, make_nesting_error, make_truncation_error
from ontosub.formats.parsers.tokens import get_line_number

_decode_json = json.JSONDecoder(strict=False).raw_decode
_VALUE_START = re.compile(r"[^\s,:]")


def load_json(text: str) -> Any:
    """Parse `text`, omitting null members. Invalid JSON raises `ReadError` with the line number."""
    try:
        tree = json.loads(text, object_pairs_hook=lambda pairs: dict(pair for pair in pairs if pair[1] is not None))
        if re.search(r"\\u[dD][89a-fA-F]", text):
            json.dumps(tree, ensure_ascii=False).encode()
    except RecursionError:
        raise make_nesting_error() from None
    except json.JSONDecodeError as error:
        if not text.rstrip().endswith(("}", "]")) or error.pos >= len(text.rstrip()):
            raise make_truncation_error("the JSON ends early", error.lineno) from None
        raise ReadError(f"this is not valid JSON: {error.msg}", error.lineno) from None
    except UnicodeEncodeError:
        raise ReadError("this JSON contains an unpaired surrogate escape, such as \\ud800") from None
    except ValueError as error:
        raise ReadError("this JSON holds a number with thousands of digits") from error
    level = [tree]
    for _ in range(MAX_NESTING):
        children = (node.values() if isinstance(node, dict) else node for node in level)
        level = [child for group in children for child in group if isinstance(child, dict | list)]
    if level:
        raise make_nesting_error()
    return tree


def find_line_number(text: str, path: str) -> int:
    """Return the line number in `text` of the value at `path`, such as ``$.graphs[0].id``."""
    value = JsonValue(text)
    for key, index in re.findall(r"\.(\w+)|\[(\d+)\]", path):
        matches = [child for child in value.children if child.key == key]
        # The last of duplicate keys takes precedence.
        value = matches[min(int(index), len(matches) - 1) if index else -1] if matches else value
    return get_line_number(text, value.start)


class JsonValue:
    """A JSON value at the offsets `start` to `end`. For an object member, `member_span` is the span with its key."""

    def __init__(self, text: str, offset: int = 0, *, has_key: bool = False) -> None:
        self._text, self.key = text, ""
        self.start = member_start = _skip_separators(text, offset)
        if has_key:
            self.key, offset = _decode_json(text, member_start)
            self.start = _skip_separators(text, offset)
        self.data, self.end = _decode_json(text, self.start)
        self.member_span = member_start, self.end

    @cached_property
    def children(self) -> list[JsonValue]:
        """The items of an array or the members of an object."""
        children, offset = [], self.start + 1
        while isinstance(self.data, dict | list) and _skip_separators(self._text, offset) < self.end - 1:
            children.append(JsonValue(self._text, offset, has_key=isinstance(self.data, dict)))
            offset = children[-1].end
        return children

    @property
    def items(self) -> list[JsonValue]:
        """The items of an array, or else the value itself."""
        return self.children if isinstance(self.data, list) else [self]

    def get(self, key: str) -> JsonValue | None:
        return next((child for child in self.children if child.key == key), None)


def _skip_separators(text: str, offset: int) -> int:
    match = _VALUE_START.search(text, offset)
    return match.start() if match else len(text)
