"""The writer for Turtle and N-Triples."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, count
from typing import NamedTuple

from ontosub.formats.parsers.vocabulary import OWL, TYPE
from ontosub.formats.writers.edge_changes import EdgeAddition
from ontosub.formats.writers.provenance import AxiomAnnotation
from ontosub.formats.writers.syntaxes import rdf
from ontosub.formats.writers.syntaxes.serialization_style import (
    find_curie,
    find_insertion_index,
    quote_literal,
    relativize_iri,
)
from ontosub.formats.writers.syntaxes.turtle_spans import (
    COMMENT_PATTERN,
    PredicateObjects,
    Scope,
    Statement,
    iter_statements,
)
from ontosub.ontology import Edge, Literal

_INVALID_IRI_CHARACTER = re.compile(r'[\0- <>"{}|^`\\]')
_ENTITY_TYPE = re.compile(r"[:#](Class|NamedIndividual|AnnotationProperty)\b")

type _Description = list[tuple[Statement, list[PredicateObjects]]]
"""The statements about one subject, each with its parsed predicate-object pairs."""


class _AxiomNode(NamedTuple):
    description: _Description
    top_level_statements: list[Statement]
    """Those of `description`, or those of the ``owl:Annotation`` in which it is nested."""


class TurtleWriter(rdf.RdfWriter[_AxiomNode]):
    """Writes each axiom in a statement about its subject or, in N-Triples, as an adjacent triple."""

    comment_pattern = COMMENT_PATTERN

    def write_edits(self) -> None:
        self._index_document()
        for subject, additions in self.edges.by_subject.items():
            if description := self._descriptions[subject]:
                self._edit_description(subject, description, [addition.edge for addition in additions])
        self.transfer_annotations(self._index_reifications())
        new_blocks = []
        for subject, additions in self.edges.by_subject.items():
            if self._descriptions[subject]:
                last = self._descriptions[subject][-1][0]
                for text in self._format_reifications(additions, last.scope):
                    self.buffer.insert_after(last, text, prefix=None if self._is_ntriples else "\n")
            elif additions:
                new_blocks.append(additions)
        for iri in self.undeclared_properties:
            self._insert_block("AnnotationProperty", iri, [(TYPE, OWL + "AnnotationProperty")], [])
        for additions in new_blocks:
            edge, pairs = additions[0].edge, [(rdf.PREDICATES[a.edge.relation], a.edge.parent) for a in additions]
            entity_type = "Class" if edge.relation == "subclass" else "NamedIndividual"
            self._insert_block(entity_type, edge.subject, pairs, additions)

    def update_node(
        self,
        node: _AxiomNode,
        parent: str,
        merged: list[rdf.Reification[_AxiomNode]],
        provenance: list[AxiomAnnotation],
    ) -> None:
        existing_texts = set[str]()
        for statement, pairs in node.description:
            existing_texts.update(map(self.buffer.copy_span, pairs))
            for pair in pairs:
                if pair.predicate == rdf.TARGET:
                    self.buffer.replace_span(pair.objects[0], self._format_term(parent, statement.scope))
        statement, pairs = node.description[-1]
        texts = [text for reification in merged for text in reification.annotations]
        texts += (self._format_pair(*annotation, statement.scope) for annotation in provenance)
        texts = [text for text in dict.fromkeys(texts) if text not in existing_texts]
        if statement.subject and len(pairs) == 1:
            for text in texts:
                self.buffer.insert_after(statement, f"{statement.subject} {text} .")
        else:
            insertions = [(len(pairs), text) for text in texts]
            self.buffer.splice_list(pairs, (), insertions, self.buffer.find_separator(pairs) or " ; ")

    def delete_node(self, node: _AxiomNode) -> None:
        for statement in node.top_level_statements:
            self.buffer.delete_span(statement)

    def _index_document(self) -> None:
        buffer, text = self.buffer, self.buffer.text
        self._descriptions: dict[str, _Description] = {subject: [] for subject in self.edges.by_subject}
        self._blocks: dict[str, list[tuple[str, Statement]]] = defaultdict(list)
        self._names: dict[str, str] = {}
        self._node_statements: dict[str | int, list[Statement]] = defaultdict(list)
        samples: list[list[PredicateObjects]] = []
        iris, statements = dict[str, str](), iter_statements(text)
        self._last = self._first = next(statements)
        for statement in chain([self._first], statements):
            if statement.scope is not self._last.scope:
                iris.clear()
            self._last, name = statement, statement.subject
            if self.edges.removals:
                self._node_statements[name or statement.start].append(statement)
            if not name or name.startswith("_:"):
                continue
            if (iri := iris.get(name)) is None:
                iri = iris[name] = statement.scope.expand_name(name)
                self._names.setdefault(iri, name)
                entity_type = _ENTITY_TYPE.search(buffer[statement][:400])
                self._blocks[entity_type[1] if entity_type else ""].append((iri, statement))
            if iri in self._descriptions:
                self._descriptions[iri].append((statement, statement.parse_pairs(text)))
            if len(samples) < rdf.STYLE_SAMPLE_SIZE and (not samples or "subClassOf" in buffer[statement]):
                samples.append(statement.parse_pairs(text))
        for blocks in self._blocks.values():
            blocks.sort(key=lambda block: block[0])
        self._property_order = rdf.PropertyOrder([pair.predicate for pair in pairs] for pairs in samples)
        self._names |= {pair.predicate: pair.verb for pairs in samples for pair in pairs}
        self._is_protege_style = "\n###  " in text or "\r###  " in text
        self._pair_separator = next(filter(None, map(buffer.find_separator, samples)), "")
        self._is_ntriples = not (
            self._pair_separator or self._is_protege_style or self._last.scope.prefixes or "a" in self._names.values()
        )
        self._node_ids = count(1 + max(map(int, re.findall(r"_:axiom([0-9]{1,9})", text)), default=0))

    def _index_reifications(self) -> dict[Edge, list[rdf.Reification[_AxiomNode]]]:
        """Return the nodes that annotate the edges to be removed."""
        nodes = [
            (rdf.get_reified_triple({p.predicate: p.objects[0].iri for _, pairs in d for p in pairs}), d, statements)
            for statements in self._node_statements.values()
            if any("annotatedSource" in self.buffer[statement] for statement in statements)
            for d in self._iter_nested_nodes(statements)
        ]
        sources, reifications = {triple[0] for triple, _, _ in nodes} - {""}, defaultdict(list)
        for triple, description, statements in nodes:
            if edge := self.find_removal(*triple):
                pairs = [p for _, pairs in description for p in pairs if p.predicate not in rdf.REIFICATION_PROPERTIES]
                first, last = description[0][0], description[-1][0]
                is_anonymous = first.subject[:2] in ("", "_:") and first.subject not in sources
                scope = first.scope if is_anonymous and first is statements[0] and first.scope is last.scope else None
                annotations = list(map(self.buffer.copy_span, pairs))
                reifications[edge].append(rdf.Reification(_AxiomNode(description, statements), annotations, scope))
        return reifications

    def _iter_nested_nodes(self, statements: list[Statement]) -> Iterator[_Description]:
        """Yield the node of `statements`, and each node that is nested in it as an ``owl:annotatedSource``."""
        description = [(statement, statement.parse_pairs(self.buffer.text)) for statement in statements]
        yield description
        for statement, pairs in description:
            for source in (pair.objects[0] for pair in pairs if pair.predicate == rdf.SOURCE):
                if self.buffer.text[source.start] == "[":
                    yield from self._iter_nested_nodes([Statement(source.start, source.end + 1, "", statement.scope)])

    def _edit_description(self, subject: str, description: _Description, new_edges: list[Edge]) -> None:
        edges_by_offset = defaultdict(list)
        for edge in new_edges:
            edges_by_offset[_select_statement(description, edge).start].append(edge)
        for statement, pairs in description:
            edges = edges_by_offset[statement.start]
            if self._is_ntriples or (len(pairs) == 1 and len(description) > 1):
                self._insert_triples(description, statement, edges)
                edges = []
            empty_pair_indices = set()
            for pair_index, pair in enumerate(pairs):
                deleted_indices = set()
                for index, term in enumerate(pair.objects):
                    if removed_edge := self.find_removal(subject, pair.predicate, term.iri):
                        self.record_removal(removed_edge)
                        deleted_indices.add(index)
                uses_list = self._is_protege_style or len(pair.objects) > 1
                listed_edges = [edge for edge in edges if uses_list and rdf.PREDICATES[edge.relation] == pair.predicate]
                edges = [edge for edge in edges if edge not in listed_edges]
                if listed_edges or len(deleted_indices) < len(pair.objects):
                    self._edit_objects(statement.scope, pair, deleted_indices, listed_edges)
                else:
                    empty_pair_indices.add(pair_index)
            if edges or len(empty_pair_indices) < len(pairs):
                self._edit_pairs(statement.scope, pairs, empty_pair_indices, edges)
            else:
                self.buffer.delete_span(statement)

    def _insert_triples(self, description: _Description, anchor: Statement, edges: list[Edge]) -> None:
        for edge in edges:
            text = f"{anchor.subject} {self._format_pair(rdf.PREDICATES[edge.relation], edge.parent, anchor.scope)} ."
            siblings = [(statement, pairs[0]) for statement, pairs in description if statement.scope is anchor.scope]
            if index := self._find_pair_index([pair for _, pair in siblings], edge):
                self.buffer.insert_after(siblings[index - 1][0], text)
            else:
                self.buffer.insert_before(siblings[0][0], text)

    def _edit_objects(self, scope: Scope, pair: PredicateObjects, deleted_indices: set[int], edges: list[Edge]) -> None:
        if deleted_indices or edges:
            iris = [term.iri for term in pair.objects]
            insertions = [(find_insertion_index(iris, e.parent), self._format_term(e.parent, scope)) for e in edges]
            default = " ,\n" + self.buffer.get_alignment(pair.objects[0].start) if self._is_protege_style else ", "
            separator = self.buffer.find_separator(pair.objects) or default
            self.buffer.splice_list(pair.objects, deleted_indices, insertions, separator)

    def _edit_pairs(
        self, scope: Scope, pairs: list[PredicateObjects], deleted_indices: set[int], edges: list[Edge]
    ) -> None:
        if not (deleted_indices or edges):
            return
        alignment, insertions = self.buffer.get_alignment(pairs[0].start), []
        for relation in sorted({edge.relation for edge in edges}, reverse=True):
            verb = self._format_term(rdf.PREDICATES[relation], scope, is_verb=True)
            group = [edge for edge in edges if edge.relation == relation]
            objects = [self._format_term(edge.parent, scope) for edge in group]
            if self._is_protege_style:
                objects = [f" ,\n{alignment} {' ' * len(verb)}".join(objects)]
            indices = [self._find_pair_index(pairs, edge) for edge in group]
            insertions += [(index, f"{verb} {text}") for index, text in zip(indices, objects, strict=False)]
        is_dot_on_last_line = self.buffer.text[pairs[-1].end : pairs[-1].end + 80].lstrip(" \t").startswith(".")
        if is_dot_on_last_line and not self._is_protege_style and len(pairs) > 1:
            # An insertion before the last line keeps that line, with its final dot, out of the diff.
            insertions = [(min(index, len(pairs) - 1), text) for index, text in insertions]
        is_aligned = self._is_protege_style or self.buffer.get_indent(pairs[0].start) is not None
        default = " ;\n" + alignment if is_aligned else self._pair_separator or " ; "
        self.buffer.splice_list(pairs, deleted_indices, insertions, self.buffer.find_separator(pairs) or default)

    def _find_pair_index(self, pairs: list[PredicateObjects], edge: Edge) -> int:
        statements = [(pair.predicate, pair.objects[0].iri) for pair in pairs]
        return self._property_order.find_index(statements, rdf.PREDICATES[edge.relation], edge.parent)

    def _insert_block(
        self, entity_type: str, iri: str, pairs: list[tuple[str, str]], additions: list[EdgeAddition]
    ) -> None:
        # If directives change the prefixes between statements, the last scope is valid only at the end.
        has_single_scope, scope = self._first.scope is self._last.scope, self._last.scope
        triples = "\n".join(f"{self._format_term(iri, scope)} {self._format_pair(*pair, scope)} ." for pair in pairs)
        text = ("\n" if self._is_ntriples else "\n\n").join([triples, *self._format_reifications(additions, scope)])
        if has_single_scope and self._blocks[entity_type]:
            self.buffer.insert_block(self._blocks[entity_type], iri, text)
        else:
            anchor = self._first if has_single_scope and entity_type == "AnnotationProperty" else self._last
            self.buffer.insert_after(anchor, text, prefix="" if self._is_ntriples else "\n")

    def _format_reifications(self, additions: list[EdgeAddition], scope: Scope) -> Iterator[str]:
        for properties in self.build_reifications(additions):
            pairs = [self._format_pair(*pair, scope) for pair in [(TYPE, rdf.AXIOM), *properties]]
            if self._is_ntriples:
                node_id = next(self._node_ids)
                yield "\n".join(f"_:axiom{node_id} {pair} ." for pair in pairs)
            else:
                yield "[ " + " ;\n   ".join(pairs) + "\n ] ."

    def _format_pair(self, predicate: str, value: str | Literal, scope: Scope) -> str:
        return f"{self._format_term(predicate, scope, is_verb=True)} {self._format_term(value, scope)}"

    def _format_term(self, term: str | Literal, scope: Scope, *, is_verb: bool = False) -> str:
        if isinstance(term, Literal):
            datatype = term.datatype and self._format_term(term.datatype, scope)
            return self._escape_unencodable(quote_literal(term.text, datatype))
        name = self._names.get(term, "")
        if name and (is_verb or name != "a") and scope.expand_name(name) == term:
            return name
        if (curie := find_curie(term, scope.prefixes)) and self.buffer.can_encode(curie):
            return curie
        reference = _INVALID_IRI_CHARACTER.sub(lambda m: _escape_character(m[0]), relativize_iri(term, scope.base))
        return f"<{self._escape_unencodable(reference)}>"

    def _escape_unencodable(self, text: str) -> str:
        is_encodable = self.buffer.can_encode(text)
        return text if is_encodable else "".join(c if c.isascii() else _escape_character(c) for c in text)


def _select_statement(description: _Description, edge: Edge) -> Statement:
    """Return the statement for `edge`: one with the same predicate if possible, and then the longest."""
    predicate = rdf.PREDICATES[edge.relation]
    return max(description, key=lambda item: (any(pair.predicate == predicate for pair in item[1]), len(item[1])))[0]


def _escape_character(character: str) -> str:
    return f"\\u{ord(character):04X}" if ord(character) <= 0xFFFF else f"\\U{ord(character):08X}"
