"""A scanner for well-formed XML that reports the source offsets of elements and attributes.

Children are scanned lazily, so the cost for a large document depends on the elements that are visited.
"""

import re
from collections.abc import Iterator
from functools import cache, cached_property
from typing import NamedTuple
from xml.sax.saxutils import escape

from ontosub.formats.parsers.iris import resolve_iri
from ontosub.formats.writers.text_edit_buffer import Span, TextEditBuffer

_QUOTED = r""""[^"]*"|'[^']*'"""
_TAG_REMAINDER = rf"""(?:[^>"'/]++|{_QUOTED})*+(?P<empty>/)?>"""
_NON_ELEMENT = r"!--.*?-->|!\[CDATA\[.*?\]\]>|\?.*?\?>"
_DOCTYPE = rf"""!DOCTYPE(?:[^\[>"']|{_QUOTED})*+(?:\[(?:<(?:{_NON_ELEMENT})|{_QUOTED}|[^\]])*+\]\s*)?>"""
_START_TAG = re.compile(rf"<(?:{_NON_ELEMENT}|{_DOCTYPE}|(?P<name>[^\s/>]+){_TAG_REMAINDER})", re.S)
_ATTRIBUTE = re.compile(rf"([^\s=]+)\s*=\s*({_QUOTED})")
_ENTITY_DECLARATION = re.compile(rf"<!--.*?-->|<!ENTITY\s+([^\s%]+)\s+({_QUOTED})", re.S)
COMMENT_PATTERN = re.compile(rf"(?P<comment><!--.*?-->)|<(?:{_NON_ELEMENT})", re.S)
_ENTITY_REFERENCE = re.compile(r"&([^;\s]+);")


class Scope(NamedTuple):
    """The namespace bindings, base IRI and entity declarations in effect at an element."""

    namespaces: dict[str, str]
    base: str
    entities: dict[str, str]

    def unescape_text(self, text: str) -> str:
        return _ENTITY_REFERENCE.sub(self._resolve_reference, text) if "&" in text else text

    def expand_name(self, qualified_name: str) -> str:
        prefix, _, local_name = qualified_name.rpartition(":")
        return self.namespaces.get(prefix, "") + local_name

    def _resolve_reference(self, match: re.Match[str]) -> str:
        name = match[1]
        if name.startswith("#"):
            return chr(int(name[2:], 16) if name[1] == "x" else int(name[1:]))
        return self.unescape_text(self.entities.get(name, ""))


class Attribute(NamedTuple):
    start: int
    end: int
    name: str
    raw_value: str
    """The source text of the value, including its quotation marks."""


class Element:
    """An element from `start` to `end`, with its content from `content_start` to `content_end`.

    `name` is the qualified name in the source text, and `tag` is the expanded IRI.
    """

    def __init__(self, text: str, start_tag: re.Match[str], parent_scope: Scope) -> None:
        self._text, self.name, self.scope = text, start_tag["name"], parent_scope
        self.start, self.content_start = start_tag.span()
        self.content_end = self.end = self.content_start
        if not start_tag["empty"]:
            self.content_end, self.end = _find_end_tag(text, self.name, self.content_start)
        if "xmlns" in start_tag[0] or "xml:base" in start_tag[0]:
            values = {attribute.name: self.get_value(attribute) for attribute in self.attributes}
            bindings = {name[6:]: value for name, value in values.items() if name.partition(":")[0] == "xmlns"}
            base = resolve_iri(parent_scope.base, values["xml:base"]) if "xml:base" in values else parent_scope.base
            self.scope = Scope(parent_scope.namespaces | bindings, base, parent_scope.entities)
        self.tag = self.scope.expand_name(self.name)

    @cached_property
    def attributes(self) -> list[Attribute]:
        matches = _ATTRIBUTE.finditer(self._text, self.start + 1 + len(self.name), self.content_start)
        return [Attribute(*match.span(), match[1], match[2]) for match in matches]

    @cached_property
    def children(self) -> list[Element]:
        return list(self.iter_children())

    @property
    def content(self) -> Span:
        return Span(self.content_start, self.content_end)

    def iter_children(self) -> Iterator[Element]:
        """Yield the child elements without caching them."""
        offset = self.content_start
        while tag := _START_TAG.search(self._text, offset, self.content_end):
            offset = tag.end()
            if tag["name"]:
                child = Element(self._text, tag, self.scope)
                offset = child.end
                yield child

    def find_attribute(self, *local_names: str) -> Attribute | None:
        """Return the first attribute with one of `local_names`. The prefix is ignored, as old files omit ``rdf:``."""
        if self.content_start - self.start == len(self.name) + 2:
            return None
        return next((a for a in self.attributes if a.name.rpartition(":")[2] in local_names), None)

    def get_value(self, attribute: Attribute) -> str:
        return self.scope.unescape_text(attribute.raw_value[1:-1])


def parse_root(text: str, base: str) -> Element:
    """Return the document element of `text`, whose default base IRI is `base`."""
    entities = {"lt": "<", "gt": ">", "amp": "&#38;", "quot": '"', "apos": "'"}
    start_tag = next(tag for tag in _START_TAG.finditer(text) if tag["name"])
    for name, raw_value in _ENTITY_DECLARATION.findall(text, 0, start_tag.start()):
        entities.setdefault(name, raw_value[1:-1])
    return Element(text, start_tag, Scope({}, base, entities))


def escape_xml(buffer: TextEditBuffer, text: str) -> str:
    """Escape `text` for element content or a double-quoted attribute, in the encoding of `buffer`."""
    text = escape(text, {'"': "&quot;", "\n": "&#10;", "\r": "&#13;", "\t": "&#9;"})
    return text if buffer.can_encode(text) else text.encode("ascii", "xmlcharrefreplace").decode()


class XmlFormatter:
    """Serializes elements with the indentation unit of a document. An `indent` of None means a single line."""

    def __init__(self, buffer: TextEditBuffer, root: Element) -> None:
        self._indent_unit = "    "
        for element in root.iter_children():
            indent = buffer.get_indent(element.start)
            child_indent = buffer.get_indent(element.children[0].start) if element.children else None
            if indent is not None and child_indent is not None:
                self._indent_unit = child_indent.removeprefix(indent)
                break

    def get_child_indent(self, indent: str | None) -> str | None:
        return None if indent is None else indent + self._indent_unit

    def format_content(self, children: list[str], indent: str | None) -> str:
        """Return the text between the tags of an element with `indent` and the serialized `children`."""
        if indent is None:
            return "".join(children)
        return "".join(f"\n{indent}{self._indent_unit}{child}" for child in children) + f"\n{indent}"

    def format_element(self, name: str, children: list[str], indent: str | None, attributes: str = "") -> str:
        return f"<{name}{attributes}>{self.format_content(children, indent)}</{name}>"


@cache
def _compile_tag_pattern(name: str) -> re.Pattern[str]:
    return re.compile(rf"<(?:{_NON_ELEMENT}|(?P<close>/)?{re.escape(name)}(?=[\s/>]){_TAG_REMAINDER})", re.S)


def _find_end_tag(text: str, name: str, offset: int) -> tuple[int, int]:
    depth = 1
    for tag in _compile_tag_pattern(name).finditer(text, offset):
        if tag["close"]:
            depth -= 1
            if not depth:
                return tag.span()
        elif tag[0][1] not in "!?" and not tag["empty"]:
            depth += 1
    return len(text), len(text)
