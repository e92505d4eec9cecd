"""Pending edits to a document's text, each formatted like the surrounding lines."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import NamedTuple, Protocol

ANONYMOUS_KEY = "\U0010ffff"
"""The sort key of an anonymous class expression, which Protégé lists after the named classes."""

_LINE_END = re.compile(r"[ \t]*(?:#[^\r\n]*|<!--(?:(?!-->)[^\r\n])*-->[ \t]*)?(\r\n?|\n)")
_INDENT = re.compile(r"[ \t]*")
_BARE_LINE_FEED = re.compile(r"(?<!\r)\n")
_VERBATIM_LINE_FEED = "\ud800"
"""Replaces line feeds in copied text until it is inserted. Decoded text never contains a lone surrogate."""


class HasSpan(Protocol):
    """Any object with a half-open range of offsets in a document's text."""

    @property
    def start(self) -> int: ...

    @property
    def end(self) -> int: ...


class Span(NamedTuple):
    start: int
    end: int


class TextEdit(NamedTuple):
    """The replacement of the original text from `start` to `end` by `text`."""

    start: int
    end: int
    text: str


class TextEditBuffer:
    """Collects edits at offsets of the original text. Insertions at equal offsets keep their order.

    Deletions preserve comments: `comment_pattern` matches a comment as its group ``comment``, and must also match
    the tokens inside which a comment cannot start.
    """

    def __init__(self, text: str, encoding: str, comment_pattern: re.Pattern[str] | None = None) -> None:
        self._line_break = "\r" if "\r" in text and "\n" not in text else "\n"
        self.text = text
        # A temporary final newline removes the special case of an unterminated last line.
        self._padding = "" if text.endswith(self._line_break) else self._detect_newline(len(text))
        self.text += self._padding
        self.edits: list[TextEdit] = []
        self._encoding, self._comment_pattern = encoding, comment_pattern

    def __getitem__(self, span: HasSpan) -> str:
        return self.text[span.start : span.end]

    def apply_edits(self) -> str:
        """Return the text with all edits applied."""
        return self._render_span(Span(0, len(self.text)), self.edits).removesuffix(self._padding)

    def can_encode(self, text: str) -> bool:
        """Return whether the document's encoding has every character of `text`."""
        return text.encode(self._encoding, "replace").decode(self._encoding) == text

    def copy_span(self, span: HasSpan) -> str:
        """Return the text of `span` for insertion elsewhere, protected from newline conversion."""
        return self[span].replace("\n", _VERBATIM_LINE_FEED)

    def get_indent(self, offset: int) -> str | None:
        """Return the whitespace before `offset`, or None if other text precedes `offset` on its line."""
        start = offset
        while start and self.text[start - 1] in " \t":
            start -= 1
        return self.text[start:offset] if not start or self.text[start - 1] in "\r\n" else None

    def get_line_indent(self, offset: int) -> str:
        """Return the leading whitespace of the line that contains `offset`."""
        start = self._find_line_start(offset)
        return "".join(_INDENT.findall(self.text, start, min(offset, start + 1000))[:1])

    def get_alignment(self, offset: int) -> str:
        """Return the whitespace that aligns a new line with the column of `offset`."""
        return re.sub(r"[^\t]", " ", self.text[self._find_line_start(offset) : offset])

    def is_multiline(self, span: HasSpan) -> bool:
        return self.text.find(self._line_break, span.start, span.end) >= 0

    def find_separator(self, items: Sequence[HasSpan]) -> str:
        """Return the first separator between `items` that has no comment, or "" if there is none."""
        separators = (self.text[left.end : right.start] for left, right in pairwise(items))
        return next((separator for separator in separators if "#" not in separator), "")

    def replace_span(self, span: HasSpan, text: str) -> None:
        """Replace `span` by `text`, whose line feeds are converted to the document's newline."""
        if "\n" in text:
            text = _BARE_LINE_FEED.sub(self._detect_newline(span.start), text)
        self.edits.append(TextEdit(span.start, span.end, text.replace(_VERBATIM_LINE_FEED, "\n")))

    def insert_text(self, offset: int, text: str) -> None:
        self.replace_span(Span(offset, offset), text)

    def insert_before(self, sibling: HasSpan, text: str) -> None:
        """Insert `text` before `sibling`, on a separate line if `sibling` starts a line."""
        if (indent := self.get_indent(sibling.start)) is None:
            self.insert_text(sibling.start, text + " ")
        else:
            self.insert_text(sibling.start - len(indent), f"{indent}{text}\n")

    def insert_after(self, sibling: HasSpan, text: str, prefix: str | None = None) -> None:
        """Insert `text` after `sibling`, on a separate line if `sibling` ends a line.

        That line starts with `prefix`, by default the indentation of `sibling`.
        """
        if line_end := _LINE_END.match(self.text, sibling.end):
            prefix = self.get_line_indent(sibling.start) if prefix is None else prefix
            self.insert_text(line_end.end(), f"{prefix}{text}\n")
        else:
            self.insert_text(sibling.end, " " + text)

    def delete_span(self, span: HasSpan, moved_texts: Collection[str] = ()) -> None:
        """Delete `span`, and its line if that becomes empty. Keep its comments, except those in `moved_texts`."""
        line_end = _LINE_END.match(self.text, span.end)
        indent, comments = self.get_indent(span.start), self._format_comments(span, moved_texts)
        if line_end and line_end[0].isspace():
            comments = comments.rstrip()
            if indent is not None and not comments:
                span = Span(span.start - len(indent), line_end.end())
        self.replace_span(span, comments)

    def extract_span(self, span: HasSpan) -> str:
        """Return the text of `span` with the edits inside it applied, and remove those edits from the buffer."""
        inner_edits = [edit for edit in self.edits if span.start < edit.start and edit.end < span.end]
        self.edits = [edit for edit in self.edits if edit not in inner_edits]
        return self._render_span(span, inner_edits).replace("\n", _VERBATIM_LINE_FEED)

    def insert_sorted[K: (str, tuple[str, str])](self, entries: Sequence[tuple[K, HasSpan]], key: K, text: str) -> None:
        """Insert the line `text` at the position of `key` among `entries`, which are sorted by key."""
        if index := bisect_right(entries, key, key=lambda entry: entry[0]):
            self.insert_after(entries[index - 1][1], text)
        else:
            self.insert_before(entries[0][1], text)

    def insert_block(self, blocks: Sequence[tuple[str, HasSpan]], iri: str, text: str) -> None:
        """Insert the description `text` of `iri` among `blocks`, which are sorted by IRI.

        The blank lines and the heading comment are copied from the adjacent block.
        """
        index = bisect_right(blocks, iri, key=lambda block: block[0])
        adjacent_iri, span = blocks[min(index, len(blocks) - 1)]
        preceding_text = self.text[max(0, span.start - len(adjacent_iri) - 200) : span.start]
        heading = "".join(re.findall(rf"(?:<!--|#+) +{re.escape(adjacent_iri)}(?: -->)?\s*\Z", preceding_text))
        preceding_text = preceding_text.removesuffix(heading)
        separator = preceding_text[len(preceding_text.rstrip()) :]
        separator = separator if self._line_break in separator else "\n"
        if iri.isprintable() and "--" not in iri and self.can_encode(iri):
            text = heading.replace(adjacent_iri, iri) + text
        if index < len(blocks):
            self.insert_text(span.start - len(heading), text + separator)
        else:
            self.insert_after(span, text, separator.partition("\n" if "\n" in separator else "\r")[2])

    def splice_list(
        self,
        items: Sequence[HasSpan],
        deleted_indices: Collection[int],
        insertions: Sequence[tuple[int, str]],
        separator: str,
    ) -> None:
        """Edit a list of `items` that are delimited by `separator`. At least one item, old or new, must remain.

        Each of `insertions` is an index into `items` and the text to insert before that item.
        """
        kept_indices = [i for i in range(len(items)) if i not in deleted_indices]
        if not kept_indices:
            self.replace_span(items[0], self._format_comments(items[0]) + separator.join(t for _, t in insertions))
            kept_indices, insertions = [0], []
        for index, text in insertions:
            if (successor := bisect_left(kept_indices, index)) < len(kept_indices):
                self.insert_text(items[kept_indices[successor]].start, text + separator)
            else:
                self.insert_text(items[kept_indices[-1]].end, separator + text)
        for i in set(range(len(items))).difference(kept_indices):
            is_trailing = i > kept_indices[-1]
            span = Span(items[i - 1].end, items[i].end) if is_trailing else Span(items[i].start, items[i + 1].start)
            comments = self._format_comments(span)
            self.replace_span(span, " " + comments if comments and is_trailing else comments)

    def _format_comments(self, span: HasSpan, moved_texts: Collection[str] = ()) -> str:
        """Return the comments within `span` that are in none of `moved_texts`, each followed by a line break."""
        matches = self._comment_pattern.finditer(self.text, span.start, span.end) if self._comment_pattern else ()
        comments = [self.copy_span(Span(*match.span("comment"))) for match in matches if match["comment"]]
        line_break = "\n" + self.get_line_indent(span.end) if comments else ""
        return "".join(comment + line_break for comment in comments if not any(comment in t for t in moved_texts))

    def _find_line_start(self, offset: int) -> int:
        return self.text.rfind(self._line_break, 0, offset) + 1

    def _detect_newline(self, offset: int) -> str:
        """Return the newline sequence nearest to `offset`, since some files mix LF and CRLF."""
        if self._line_break == "\r":
            return "\r"
        index = self.text.find("\n", offset, offset + 10_000)
        index = self.text.rfind("\n", 0, offset) if index < 0 else index
        return "\r\n" if index > 0 and self.text[index - 1] == "\r" else "\n"

    def _render_span(self, span: HasSpan, edits: list[TextEdit]) -> str:
        parts, offset = list[str](), span.start
        for edit in sorted(edits, key=lambda edit: edit[:2]):
            parts += self.text[offset : edit.start], edit.text
            offset = max(offset, edit.end)
        return "".join([*parts, self.text[offset : span.end]])
