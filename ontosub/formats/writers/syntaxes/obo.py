"""The writer for the OBO flat file format."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ontosub.formats.parsers.obo_ids import CONTINUATION, OboIdMap, join_continued_lines, split_value
from ontosub.formats.writers.edge_changes import EdgeAddition
from ontosub.formats.writers.escaping import collapse_lines
from ontosub.formats.writers.labels import describe_edge
from ontosub.formats.writers.syntaxes.assertion_index import AssertionIndex
from ontosub.formats.writers.syntaxes.base import SyntaxWriter
from ontosub.formats.writers.syntaxes.serialization_style import find_curie, quote_literal
from ontosub.formats.writers.text_edit_buffer import ANONYMOUS_KEY, Span
from ontosub.ontology import Edge, Relation

_TAGS: dict[Relation, str] = {"subclass": "is_a", "type": "instance_of"}
_STANZA_TYPES: dict[Relation, str] = {"subclass": "Term", "type": "Instance"}
_PRECEDING_TAGS = {"id", "is_anonymous", "name", "namespace", "alt_id", "def", "comment", "subset", "synonym", "xref"}
_STANZA_HEADER = re.compile(r"\[(?<![^\s]\[)(\w+)\](?=[ \t]*(?:![^\r\n]*)?[\r\n])")
_CLAUSE = re.compile(
    rf"(?<=[\r\n])[ \t]*(?P<clause>(?P<tag>[\w-]+)[ \t]*:(?P<value>(?:[^\\\r\n]++|{CONTINUATION}|\\)*+))"
)
_VALUE_PARTS = re.compile(
    r'(?:[^{!\\]|\\.)*(?:\{\s*(?P<qualifiers>(?:[^"}]|"(?:[^"\\]|\\.)*")*?)\s*\})?[^!]*!?(?P<comment>.*)', re.S
)


class OboWriter(SyntaxWriter):
    """Writes each axiom as an ``is_a`` or ``instance_of`` clause in the stanza of its subject."""

    def write_edits(self) -> None:
        self._index_document()
        new_stanzas = []
        for subject, subject_additions in self.edges.by_subject.items():
            for relation in _TAGS:
                additions = [addition for addition in subject_additions if addition.edge.relation == relation]
                if (relation, subject) in self._stanzas:
                    self._edit_stanzas(relation, subject, additions)
                elif additions:
                    new_stanzas.append(additions)
        for additions in new_stanzas:
            self._insert_stanza(additions)

    def iter_notes(self) -> Iterator[str]:
        """Also quote each deleted ``!`` comment that was not just the name of the removed parent."""
        yield from super().iter_notes()
        parents = {edge.parent for edge, _ in self._deleted_comments}
        names = {(a.subject, collapse_lines(a.value)) for a in self.module.annotations if a.subject in parents}
        for edge, comment in self._deleted_comments:
            if comment not in ("", self.get_comment_label(edge.parent)) and (edge.parent, comment) not in names:
                yield f"Removed the line of {describe_edge(self.ontology, edge)} with its comment: {comment}"

    def _index_document(self) -> None:
        text = self.buffer.text
        self._identifiers, self._assertions = OboIdMap(text), AssertionIndex(self)
        self._stanzas: dict[tuple[Relation, str], list[Span]] = {}
        self._ids: dict[str, str] = {}
        self._deleted_comments: list[tuple[Edge, str]] = []
        relations = {stanza_type: relation for relation, stanza_type in _STANZA_TYPES.items()}
        headers = [h for h in _STANZA_HEADER.finditer(text) if self.buffer.get_indent(h.start()) is not None]
        for header, (start, end) in zip(headers, pairwise([*(h.start() for h in headers), len(text)]), strict=True):
            ids = (split_value(c["value"])[0] for c in _CLAUSE.finditer(text, start, end) if c["tag"] == "id")
            if header[1].title() in relations and (stanza_id := next(ids, "")):
                iri = self._identifiers[stanza_id]
                self._ids.setdefault(iri, stanza_id)
                self._stanzas.setdefault((relations[header[1].title()], iri), []).append(Span(start, end))
        self._blocks = {
            relation: sorted((iri, spans[0]) for (kind, iri), spans in self._stanzas.items() if kind == relation)
            for relation in _TAGS
        }
        self._has_label_comments = "is_a:" not in text or bool(re.search(r"is_a:[^\r\n!]*!", text))

    def _edit_stanzas(self, relation: Relation, subject: str, additions: list[EdgeAddition]) -> None:
        stanzas = self._stanzas[relation, subject]
        for clause in self._iter_clauses(*stanzas):
            parts = _VALUE_PARTS.match(self.buffer.text, *clause.span("value"))
            if parts and clause["tag"] == _TAGS[relation]:
                value, qualifiers = split_value(join_continued_lines(clause["value"]))
                # With this qualifier the clause is a general class axiom, not an edge.
                parent = ANONYMOUS_KEY if "gci_relation" in qualifiers else self._identifiers.expand_ids(value)[0]
                annotations = [Span(*parts.span("qualifiers"))] if parts["qualifiers"] and qualifiers else []
                edge = Edge(subject, parent, relation)
                self._assertions.register_assertion(edge, Span(*clause.span("clause")), annotations)
                if edge in self.edges.removals:
                    self._deleted_comments.append((edge, collapse_lines(parts["comment"])))
        for addition in additions:
            text = self._format_clause(addition)
            if not self._assertions.insert_by_subject(addition.edge, text):
                *_, last = (clause for clause in self._iter_clauses(stanzas[0]) if clause["tag"] in _PRECEDING_TAGS)
                self.buffer.insert_after(Span(*last.span("clause")), text)

    def _insert_stanza(self, additions: list[EdgeAddition]) -> None:
        subject, relation = additions[0].edge.subject, additions[0].edge.relation
        header = f"[{_STANZA_TYPES[relation]}]\nid: {self._format_id(subject)}\n"
        text, blocks = header + "\n".join(map(self._format_clause, additions)), self._blocks[relation]
        if not blocks:
            self.buffer.insert_text(len(self.buffer.text), f"\n{text}\n")
            return
        iri, last = blocks[-1]
        trimmed_span = Span(last.start, last.start + len(self.buffer[last].rstrip()))
        self.buffer.insert_block([*blocks[:-1], (iri, trimmed_span)], subject, text)

    def _iter_clauses(self, *stanzas: Span) -> Iterator[re.Match[str]]:
        return (clause for stanza in stanzas for clause in _CLAUSE.finditer(self.buffer.text, *stanza))

    def _format_clause(self, addition: EdgeAddition) -> str:
        edge, idspaces = addition.edge, self._identifiers.idspaces
        provenance = (
            f"{find_curie(a.predicate, idspaces) or a.predicate}={quote_literal(a.text)}" for a in addition.provenance
        )
        qualifiers = ", ".join(self.merge_annotations(addition, provenance))
        # A trailing backslash would join the next line to the comment.
        comment = self.get_comment_label(edge.parent).rstrip("\\ ") if self._has_label_comments else ""
        clause = f"{_TAGS[edge.relation]}: {self._format_id(edge.parent)}"
        return clause + (qualifiers and f" {{{qualifiers}}}") + (comment and f" ! {comment}")

    def _format_id(self, iri: str) -> str:
        return re.sub(r'([\s!{}\\"])', r"\\\1", self._ids.get(iri) or self._identifiers.contract_iri(iri))
