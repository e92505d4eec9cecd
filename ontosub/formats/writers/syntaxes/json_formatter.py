"""Edits to JSON arrays and objects that preserve a document's formatting."""

import json
import re
from collections.abc import Collection, Sequence
from typing import Any

from ontosub.formats.parsers.json_text import JsonValue
from ontosub.formats.writers.text_edit_buffer import Span, TextEditBuffer


class RawJson(str):
    """Text that is already serialized JSON."""


class JsonFormatter:
    """Serializes values with the separators and the indentation detected in `buffer`."""

    def __init__(self, buffer: TextEditBuffer) -> None:
        self._buffer, sample = buffer, buffer.text[:100_000]
        self._colon = "".join(re.findall(r'"( ?: ?)["\[{]', sample)[:1]) or ": "
        self._comma = ", " if self._colon.endswith(" ") else ","
        self._indent_unit = "".join(re.findall(r"[\r\n]([ \t]+)\S", sample)[:1])
        self._is_single_line = not re.search(r"[\r\n]\s*\S", sample.lstrip())
        # Jackson, the serializer of OWLAPI and ROBOT, writes array brackets on the lines of the items.
        self._has_inline_brackets = not self._is_single_line and self._colon == " : "

    def format_value(self, data: Any, indent: str | None) -> str:
        """Serialize `data` for a line that starts with `indent`, or without line breaks if `indent` is None."""
        if isinstance(data, RawJson):
            return data
        if not data or not isinstance(data, list | dict):
            return json.dumps(data, ensure_ascii=not self._buffer.can_encode(str(data)))
        if isinstance(data, list) and self._has_inline_brackets:
            return f"[ {', '.join(self.format_value(item, indent) for item in data)} ]"
        child_indent = None if indent is None else indent + self._indent_unit
        opening, closing = "[]" if isinstance(data, list) else "{}"
        parts = [self._format_item(item, child_indent) for item in (data if isinstance(data, list) else data.items())]
        if indent is None:
            return opening + self._comma.join(parts) + closing
        return f"{opening}\n{child_indent}" + f",\n{child_indent}".join(parts) + f"\n{indent}{closing}"

    def get_indent(self, offset: int) -> str | None:
        """Return the indentation of the line at `offset`, or None in a single-line document."""
        return None if self._is_single_line else self._buffer.get_line_indent(offset)

    def splice_container(
        self, container: JsonValue, insertions: Sequence[tuple[int, Any]], deleted_indices: Collection[int] = ()
    ) -> None:
        """Edit the children of `container`. Each of `insertions` is an index and an item or a (key, value) pair."""
        buffer, items = self._buffer, [Span(*child.member_span) for child in container.children]
        if not items or (len(deleted_indices) == len(items) and not insertions):
            data = type(container.data)(item for _, item in insertions)
            buffer.replace_span(container, self.format_value(data, self.get_indent(container.start)))
            return
        item_indent = buffer.get_indent(items[0].start)
        separator = buffer.find_separator(items) or (self._comma if item_indent is None else f",\n{item_indent}")
        last_child = container.children[-1]
        is_multiline = buffer.is_multiline(last_child if isinstance(last_child.data, dict) else container)
        indent = self.get_indent(items[0].start) if is_multiline else None
        texts = [(index, self._format_item(item, indent)) for index, item in insertions]
        buffer.splice_list(items, deleted_indices, texts, separator)

    def wrap_in_array(self, value: JsonValue, preceding: list[Any], following: list[Any], indent: str | None) -> None:
        """Convert `value` to an array with the items `preceding` and `following` around it, using only insertions."""
        if isinstance(value.data, dict) and not self._buffer.is_multiline(value):
            indent = None
        prefix, _, suffix = self.format_value([*preceding, RawJson("\0"), *following], indent).partition("\0")
        self._buffer.insert_text(value.start, prefix)
        if not self._has_inline_brackets:
            for line_feed in re.finditer("\n", self._buffer[value]):
                self._buffer.insert_text(value.start + line_feed.end(), self._indent_unit)
        self._buffer.insert_text(value.end, suffix)

    def _format_item(self, item: Any, indent: str | None) -> str:
        if isinstance(item, tuple):
            return self.format_value(item[0], None) + self._colon + self.format_value(item[1], indent)
        return self.format_value(item, indent)
