"""A unified diff for ``git apply`` and ``patch``, computed from the edits in linear time."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ontosub.formats.writers.text_edit_buffer import TextEdit

_CONTEXT_LINE_COUNT = 3


class _LineChange(NamedTuple):
    """A half-open range of old line indices, and the range of new line indices that replaces it."""

    old_start: int
    old_end: int
    new_start: int
    new_end: int


def format_unified_diff(file_name: str, old_text: str, new_text: str, edits: Sequence[TextEdit]) -> str:
    r"""Return the diff of `file_name`, given the `edits` that turned `old_text` into `new_text`.

    >>> print(format_unified_diff("x.obo", "a\nc\n", "a\nb\nc\n", [TextEdit(2, 2, "b\n")]), end="")
    --- a/x.obo
    +++ b/x.obo
    @@ -1,2 +1,3 @@
     a
    +b
     c
    """
    old_lines, new_lines = _split_lines(old_text), _split_lines(new_text)
    hunks: list[list[_LineChange]] = []
    for change in _iter_line_changes(old_text, edits, old_lines, new_lines):
        if not hunks or change.old_start - hunks[-1][-1].old_end > 2 * _CONTEXT_LINE_COUNT:
            hunks.append([])
        hunks[-1].append(change)
    path = file_name + ("\t\n" if " " in file_name else "\n")
    lines = [f"--- a/{path}", f"+++ b/{path}", *(line for h in hunks for line in _format_hunk(h, old_lines, new_lines))]
    return "".join(line if line.endswith("\n") else line + "\n\\ No newline at end of file\n" for line in lines)


def _split_lines(text: str) -> list[str]:
    *terminated_lines, remainder = text.split("\n")
    return [line + "\n" for line in terminated_lines] + [remainder] * bool(remainder)


def _find_edited_ranges(old_text: str, edits: Sequence[TextEdit]) -> list[_LineChange]:
    """Return the disjoint ranges of lines that `edits` overlap."""
    ranges: list[_LineChange] = []
    offset = line_index = shift = 0
    for edit in sorted(edits, key=lambda edit: edit[:2]):
        line_index += old_text.count("\n", offset, edit.start)
        offset = edit.start
        old_end = line_index + old_text.count("\n", edit.start, edit.end) + 1
        old_start, new_start = line_index, line_index + shift
        if ranges and line_index < ranges[-1].old_end:
            old_start, _, new_start, _ = ranges.pop()
        shift += edit.text.count("\n") - old_text.count("\n", edit.start, edit.end)
        ranges.append(_LineChange(old_start, old_end, new_start, old_end + shift))
    return ranges


def _iter_line_changes(
    old_text: str, edits: Sequence[TextEdit], old_lines: list[str], new_lines: list[str]
) -> Iterator[_LineChange]:
    ranges = _find_edited_ranges(old_text, edits)
    # At the end of the file, a line also changes when it gains or loses its newline.
    if ranges and ranges[-1].old_end >= len(old_lines):
        old_start, _, new_start, _ = ranges.pop()
        if ranges and ranges[-1].old_end == old_start:
            old_start, _, new_start, _ = ranges.pop()
        step = min(1, old_start, new_start)
        ranges.append(_LineChange(old_start - step, len(old_lines), new_start - step, len(new_lines)))
    for old_start, old_end, new_start, new_end in ranges:
        while old_start < old_end and new_start < new_end and old_lines[old_start] == new_lines[new_start]:
            old_start, new_start = old_start + 1, new_start + 1
        while old_start < old_end and new_start < new_end and old_lines[old_end - 1] == new_lines[new_end - 1]:
            old_end, new_end = old_end - 1, new_end - 1
        yield _LineChange(old_start, old_end, new_start, new_end)


def _format_hunk(changes: list[_LineChange], old_lines: list[str], new_lines: list[str]) -> Iterator[str]:
    first, last = changes[0], changes[-1]
    leading_count = min(_CONTEXT_LINE_COUNT, first.old_start)
    trailing_count = min(_CONTEXT_LINE_COUNT, len(old_lines) - last.old_end)
    context_count = leading_count + trailing_count
    old_range = f"{first.old_start - leading_count + 1},{last.old_end - first.old_start + context_count}"
    new_range = f"{first.new_start - leading_count + 1},{last.new_end - first.new_start + context_count}"
    yield f"@@ -{old_range} +{new_range} @@\n"
    line_index = first.old_start - leading_count
    for change in changes:
        yield from (" " + line for line in old_lines[line_index : change.old_start])
        yield from ("-" + line for line in old_lines[change.old_start : change.old_end])
        yield from ("+" + line for line in new_lines[change.new_start : change.new_end])
        line_index = change.old_end
    yield from (" " + line for line in old_lines[line_index : line_index + trailing_count])
