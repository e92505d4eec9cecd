"""The writer for Functional syntax, in which Protégé groups the axioms under a heading comment for each term."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ontosub.formats.parsers.tokens import TOKEN
from ontosub.formats.writers.edge_changes import EdgeAddition
from ontosub.formats.writers.syntaxes.assertion_index import AXIOM_KINDS, RELATIONS, AssertionIndex
from ontosub.formats.writers.syntaxes.base import SyntaxWriter
from ontosub.formats.writers.syntaxes.name_table import NON_COMMENT_TOKEN, NameTable
from ontosub.formats.writers.text_edit_buffer import ANONYMOUS_KEY, Span
from ontosub.ontology import Edge, Relation

_HEADING_KEYWORDS: dict[Relation, str] = {"subclass": "Class", "type": "Individual"}
_HEADING = re.compile(r"# (Class|Individual): (<[^>\r\n]*>|\S+)[^\r\n]*")
# For each kind of axiom in a term's block: the operand index of the term, and whether it precedes the is-a axioms.
_BLOCK_AXIOM_KINDS = {
    "AnnotationAssertion": (1, True),
    "EquivalentClasses": (0, True),
    "DisjointClasses": (0, False),
    "DisjointUnion": (0, False),
    "ObjectPropertyAssertion": (1, False),
    "DataPropertyAssertion": (1, False),
}


class _Axiom(NamedTuple):
    start: int
    end: int
    kind: str
    annotations: list[Span]
    operands: list[str]


class FunctionalWriter(SyntaxWriter):
    """Writes each axiom on a line in the block of its subject."""

    comment_pattern = re.compile(rf"(?P<comment>#[^\r\n]*+)|{NON_COMMENT_TOKEN}", re.S)

    def write_edits(self) -> None:
        self._index_document()
        for iri in self.undeclared_properties:
            line = f"Declaration(AnnotationProperty({self._names.format_iri(iri)}))"
            if self._property_declarations:
                self.buffer.insert_sorted(self._property_declarations, iri, line)
            else:
                self.buffer.insert_after(self._last_declaration or self._axiom_spans[-1], line)
        new_blocks = defaultdict(list)
        for addition in self.edges.additions:
            edge, line = addition.edge, self._format_axiom(addition)
            if not self._insert_into_block(edge, line):
                new_blocks[edge.subject, edge.relation].append((edge, line))
        for lines in new_blocks.values():
            self._insert_block(lines)

    def _index_document(self) -> None:
        self._names, self._assertions = NameTable(self.module), AssertionIndex(self)
        self._blocks: dict[str, list[_Axiom]] = {subject: [] for subject in self.edges.by_subject}
        self._property_declarations: list[tuple[str, _Axiom]] = []
        self._last_declaration: _Axiom | None = None
        self._axiom_spans: list[Span] = []
        for axiom in _iter_axioms(self.buffer.text):
            kind, operands, span = axiom.kind, axiom.operands, Span(axiom.start, axiom.end)
            self._axiom_spans.append(span)
            if kind in _BLOCK_AXIOM_KINDS:
                block = self._blocks.get(self._resolve_operand(operands[_BLOCK_AXIOM_KINDS[kind][0]]))
                if block is not None and (kind != "DisjointClasses" or len(operands) == 2):
                    block.append(axiom)
            elif relation := RELATIONS.get(kind):
                subject, parent = map(self._resolve_operand, operands if relation == "subclass" else operands[::-1])
                self._assertions.register_assertion(Edge(subject, parent, relation), span, axiom.annotations)
            elif kind == "Declaration":
                entity_type, _, name, *_ = filter(None, (token[1] for token in TOKEN.finditer(operands[0])))
                self._last_declaration = axiom
                if (iri := self._resolve_operand(name)) and entity_type == "AnnotationProperty":
                    self._property_declarations.append((iri, axiom))
        self._headings: dict[str, list[tuple[str, Span]]] = defaultdict(list)
        for heading in _HEADING.finditer(self.buffer.text):
            if self.buffer.get_indent(heading.start()) == "":
                self._headings[heading[1]].append((self._resolve_operand(heading[2]), Span(*heading.span())))
        self._property_declarations.sort()
        for headings in self._headings.values():
            headings.sort()

    def _format_axiom(self, addition: EdgeAddition) -> str:
        edge = addition.edge
        provenance = (f"Annotation({self._names.format_annotation(a)})" for a in addition.provenance)
        iris = (edge.subject, edge.parent) if edge.relation == "subclass" else (edge.parent, edge.subject)
        operands = [*self.merge_annotations(addition, provenance), *map(self._names.format_iri, iris)]
        return f"{AXIOM_KINDS[edge.relation]}({' '.join(operands)})"

    def _insert_into_block(self, edge: Edge, line: str) -> bool:
        """Insert `line` among the axioms about the subject of `edge`. Return False if there are none."""
        if self._assertions.insert_by_subject(edge, line):
            return True
        block = self._blocks[edge.subject]
        if preceding_axioms := [axiom for axiom in block if _BLOCK_AXIOM_KINDS[axiom.kind][1]]:
            self.buffer.insert_after(preceding_axioms[-1], line)
        elif block:
            self.buffer.insert_before(block[0], line)
        return bool(block)

    def _insert_block(self, lines: list[tuple[Edge, str]]) -> None:
        subject, keyword = lines[0][0].subject, _HEADING_KEYWORDS[lines[0][0].relation]
        spans = self._axiom_spans
        if not self._headings:
            for edge, line in lines:
                if not self._assertions.insert_by_relation(edge, line):
                    self.buffer.insert_after(spans[-1], line)
            return
        name, headings = self._names.format_iri(subject), self._headings.get(keyword, [])
        text = f"# {keyword}: {name} ({self.get_comment_label(subject) or name})\n\n"
        text += "\n".join(line for _, line in lines)
        if (index := bisect_right(headings, subject, key=lambda heading: heading[0])) < len(headings):
            self.buffer.insert_before(headings[index][1], text + "\n")
        else:
            # The last block of a section ends at the banner comment of the next section, or with the last axiom.
            banner_offset = self.buffer.text.find("\n####", headings[-1][1].end) if headings else -1
            preceding_count = bisect_right(spans, (banner_offset, 0)) if banner_offset > 0 else len(spans)
            self.buffer.insert_after(spans[preceding_count - 1], text, prefix="\n")

    def _resolve_operand(self, operand: str) -> str:
        return ANONYMOUS_KEY if operand.endswith(")") else self._names.resolve_name(operand)


def _iter_axioms(text: str) -> Iterator[_Axiom]:
    """Yield each parenthesized construct that is a direct child of ``Ontology(...)``."""
    depth = start = token_start = 0
    kind, previous_token, operands, annotations = "", "", list[str](), list[Span]()
    for match in TOKEN.finditer(text):
        token = match[1]
        if token == "(":
            depth += 1
            if depth == 2:
                start, kind, operands, annotations = token_start, previous_token, [], []
        elif token == ")":
            depth -= 1
            if depth == 2 and operands.pop() == "Annotation":
                annotations.append(Span(token_start, match.end(1)))
            elif depth == 2:
                operands.append(text[token_start : match.end(1)])
            elif depth == 1:
                yield _Axiom(start, match.end(1), kind, annotations, operands)
        elif token and depth <= 2:
            token_start, previous_token = match.start(1), token
            if depth == 2:
                operands.append(token)
