"""The writer for Manchester syntax."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ontosub.formats.parsers.owl.keywords import AXIOM_KEYWORDS, FRAME_KEYWORDS, SECTION_KEYWORDS, normalize_keywords
from ontosub.formats.parsers.tokens import MANCHESTER_TOKEN
from ontosub.formats.writers.edge_changes import EdgeAddition
from ontosub.formats.writers.syntaxes.base import SyntaxWriter
from ontosub.formats.writers.syntaxes.name_table import NON_COMMENT_TOKEN, NameTable
from ontosub.formats.writers.syntaxes.serialization_style import find_insertion_index
from ontosub.formats.writers.text_edit_buffer import ANONYMOUS_KEY, Span
from ontosub.ontology import Edge, Literal, Relation

_SUBJECT_FRAMES: dict[Relation, str] = {"subclass": "Class:", "type": "Individual:"}
_PARENT_SECTIONS: dict[Relation, str] = {"subclass": "SubClassOf:", "type": "Types:"}
_ENTITY_FRAMES = "AnnotationProperty:", "Datatype:", "ObjectProperty:", "DataProperty:", "Class:", "Individual:"
_FRAME_KEYWORDS = {*FRAME_KEYWORDS, *AXIOM_KEYWORDS, "Rule:"}
_ITEM_TERMINATORS = {",", "Annotations:", *SECTION_KEYWORDS["Class"], *SECTION_KEYWORDS["NamedIndividual"]}
_PRECEDING_SECTIONS = {"Annotations:", "EquivalentTo:"}


class _Token(NamedTuple):
    start: int
    end: int
    text: str


class _Item(NamedTuple):
    start: int
    end: int
    annotations: list[Span]
    name: str
    """Empty for an anonymous class expression."""


class _Section(NamedTuple):
    start: int
    end: int
    keyword: str
    items: list[_Item]


class ManchesterWriter(SyntaxWriter):
    """Writes each axiom in the ``SubClassOf:`` or ``Types:`` section of its subject's frame.

    Each entity that a new axiom uses gets a frame if it has none, as the syntax requires.
    """

    comment_pattern = re.compile(rf"(?P<comment>[#*][^\r\n]*+)|'(?:[^'\\\r\n]++|\\.)*+'|{NON_COMMENT_TOKEN}", re.S)

    def write_edits(self) -> None:
        self._index_document()
        required_frames: dict[tuple[str, str], list[EdgeAddition]] = {}
        for addition in self.edges.additions:
            edge = addition.edge
            required_frames.setdefault(("Class:", edge.parent), [])
            for predicate, value in addition.provenance:
                required_frames.setdefault(("AnnotationProperty:", predicate), [])
                if isinstance(value, Literal) and value.datatype:
                    required_frames.setdefault(("Datatype:", value.datatype), [])
            required_frames.setdefault((_SUBJECT_FRAMES[edge.relation], edge.subject), []).append(addition)
        for subject in self.edges.by_subject:
            for relation, keyword in _SUBJECT_FRAMES.items():
                if (keyword, subject) in self._frames:
                    self._edit_frames(relation, subject, required_frames.get((keyword, subject), []))
        missing_frames = required_frames.keys() - self._frames.keys()
        for keyword, iri in sorted(missing_frames, key=lambda key: (_ENTITY_FRAMES.index(key[0]), key[1])):
            self._insert_frame(keyword, iri, required_frames[keyword, iri])

    def _index_document(self) -> None:
        text, self._names = self.buffer.text, NameTable(self.module)
        self._frames: dict[tuple[str, str], list[tuple[_Token, list[_Section]]]] = defaultdict(list)
        self._blocks: dict[str, list[tuple[str, Span]]] = defaultdict(list)
        self._space_after_name = self._space_after_keyword = ""
        for frame in _iter_frames(text):
            if (keyword := frame[0].text) in _ENTITY_FRAMES:
                name, sections = _parse_frame(frame)
                iri, span = self._names.resolve_name(name.text), Span(frame[0].start, frame[-1].end)
                self._frames[keyword, iri].append((name, sections))
                self._blocks[keyword].append((iri, span))
                if sections and not self._space_after_name and keyword in _SUBJECT_FRAMES.values():
                    section = sections[0]
                    self._space_after_name = text[name.end : section.start]
                    self._space_after_keyword = text[section.start + len(section.keyword) : section.items[0].start]
        for blocks in self._blocks.values():
            blocks.sort()
        if (self._space_after_name + self._space_after_keyword).strip() or not self._space_after_name:
            self._space_after_name, self._space_after_keyword = "\n    ", " "

    def _edit_frames(self, relation: Relation, subject: str, additions: list[EdgeAddition]) -> None:
        frames = self._frames[_SUBJECT_FRAMES[relation], subject]
        sections = [s for _, sections in frames for s in sections if s.keyword == _PARENT_SECTIONS[relation]]
        if additions and not sections:
            self._insert_section(*frames[0], self._format_section(additions))
        parents = [[self._names.resolve_name(i.name) if i.name else ANONYMOUS_KEY for i in s.items] for s in sections]
        for section, iris in zip(sections, parents, strict=True):
            for item, iri in zip(section.items, iris, strict=True):
                if (edge := Edge(subject, iri, relation)) in self.edges.removals:
                    self.record_removal(edge, map(self.buffer.copy_span, item.annotations))
        for section, iris in zip(sections, parents, strict=True):
            deleted_indices = {i for i, iri in enumerate(iris) if Edge(subject, iri, relation) in self.edges.removals}
            indent = self.buffer.get_indent(section.items[0].start)
            insertions = [(find_insertion_index(iris, a.edge.parent), self._format_item(a, indent)) for a in additions]
            if insertions or len(deleted_indices) < len(iris):
                self.buffer.splice_list(section.items, deleted_indices, insertions, _get_item_separator(indent))
            else:
                self.buffer.delete_span(section)
            additions = []

    def _insert_section(self, name: _Token, sections: list[_Section], text: str) -> None:
        # Protégé indents the blank line between two sections, but not the one after the name of a frame.
        lines = self._space_after_name.splitlines()
        separator = "".join(f"\n{lines[-1]}" for _ in lines[1:]) or self._space_after_name
        preceding = [section for section in sections if section.keyword in _PRECEDING_SECTIONS]
        if following := [section for section in sections if not preceding or section.start > preceding[-1].start]:
            self.buffer.insert_text(following[0].start, text + separator)
        elif preceding:
            self.buffer.insert_text(preceding[-1].end, separator + text)
        else:
            self.buffer.insert_text(name.end, self._space_after_name + text)

    def _insert_frame(self, keyword: str, iri: str, additions: list[EdgeAddition]) -> None:
        text = f"{keyword} {self._names.format_iri(iri)}"
        if additions:
            text += self._space_after_name + self._format_section(additions)
        following = [self._blocks[k] for k in _ENTITY_FRAMES[_ENTITY_FRAMES.index(keyword) :] if self._blocks[k]]
        if self._blocks[keyword]:
            self.buffer.insert_block(self._blocks[keyword], iri, text)
        elif following:
            self.buffer.insert_before(min(span for _, span in following[0]), text + "\n")
        else:
            self.buffer.insert_text(len(self.buffer.text), f"\n{text}\n")

    def _format_section(self, additions: list[EdgeAddition]) -> str:
        lines = self._space_after_keyword.splitlines()
        indent = lines[-1] if len(lines) > 1 else None
        items = _get_item_separator(indent).join(self._format_item(addition, indent) for addition in additions)
        return _PARENT_SECTIONS[additions[0].edge.relation] + self._space_after_keyword + items

    def _format_item(self, addition: EdgeAddition, indent: str | None) -> str:
        name = self._names.format_iri(addition.edge.parent)
        annotations = self.merge_annotations(addition, map(self._names.format_annotation, addition.provenance))
        if not annotations:
            return name
        if indent is None:
            return f"Annotations: {', '.join(annotations)} {name}"
        return "Annotations: " + f",\n{indent}{' ' * len('Annotations: ')}".join(annotations) + f"\n{indent}{name}"


def _get_item_separator(indent: str | None) -> str:
    return ", " if indent is None else f",\n{indent}"


def _iter_frames(text: str) -> Iterator[list[_Token]]:
    frame: list[_Token] = []
    tokens = normalize_keywords(MANCHESTER_TOKEN.findall(text))
    for match, token in zip(MANCHESTER_TOKEN.finditer(text), tokens, strict=True):
        if token in _FRAME_KEYWORDS and frame:
            yield frame
            frame = []
        if token:
            frame.append(_Token(*match.span(1), token))
    yield frame


def _parse_frame(tokens: list[_Token]) -> tuple[_Token, list[_Section]]:
    """Return the name and the sections of the entity frame that consists of `tokens`."""
    _, index = _parse_annotations(tokens, 1)
    name, sections = tokens[index], []
    index += 1
    while index < len(tokens):
        keyword, items = tokens[index], list[_Item]()
        while not items or (index < len(tokens) and tokens[index].text == ","):
            item_index = index + 1
            annotations, expression_index = _parse_annotations(tokens, item_index)
            index, depth = expression_index, 0
            while index < len(tokens) and (depth or tokens[index].text not in _ITEM_TERMINATORS):
                depth += (tokens[index].text in "([{") - (tokens[index].text in ")]}")
                index += 1
            terms = [token.text for token in tokens[expression_index:index] if token.text not in "()"]
            start = tokens[min(item_index, index - 1)].start
            items.append(_Item(start, tokens[index - 1].end, annotations, terms[0] if len(terms) == 1 else ""))
        sections.append(_Section(keyword.start, items[-1].end, keyword.text, items))
    return name, sections


def _parse_annotations(tokens: list[_Token], index: int) -> tuple[list[Span], int]:
    """Return the annotations that start at `index`, if any, and the index of the token after them."""
    annotations: list[Span] = []
    while index < len(tokens) and tokens[index].text == ("," if annotations else "Annotations:"):
        start = tokens[index + 1].start
        index = _parse_annotations(tokens, index + 1)[1] + 2
        index += 2 * (index < len(tokens) and tokens[index].text == "^^")
        annotations.append(Span(start, tokens[index - 1].end))
    return annotations, index
