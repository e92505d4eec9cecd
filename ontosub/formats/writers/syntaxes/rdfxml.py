"""The writer for RDF/XML."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from ontosub.formats.parsers.document import DEFAULT_BASE
from ontosub.formats.parsers.iris import resolve_iri
from ontosub.formats.parsers.vocabulary import DCTERMS, OWL, RDF, RDFS
from ontosub.formats.writers.edge_changes import EdgeAddition
from ontosub.formats.writers.provenance import AxiomAnnotation
from ontosub.formats.writers.syntaxes import rdf
from ontosub.formats.writers.syntaxes.serialization_style import find_curie, relativize_iri
from ontosub.formats.writers.syntaxes.xml_spans import (
    COMMENT_PATTERN,
    Element,
    Scope,
    XmlFormatter,
    escape_xml,
    parse_root,
)
from ontosub.formats.writers.text_edit_buffer import ANONYMOUS_KEY, Span
from ontosub.ontology import Edge, Literal

_DESCRIPTION = RDF + "Description"
_DEFAULT_PREFIXES = {RDF: "rdf", RDFS: "rdfs", OWL: "owl", DCTERMS: "terms"}
_SYNTAX_ATTRIBUTE = re.compile(r"xml.*|(?:.*:)?(?:about|ID|resource)")
"""The attributes that assert no triple about the resource."""
# The pattern starts at the equals sign, because a search for a literal character is many times faster.
_SUBJECT_ATTRIBUTE = r"""=(?:(?<=about=)|(?<=ID=)|(?<=\s=))\s*(?:"[^"]*"|'[^']*')"""


class _Node(NamedTuple):
    """A node element, and the top-level element that contains it or is it."""

    element: Element
    top_level: Element


class RdfXmlWriter(rdf.RdfWriter[_Node]):
    """Writes each axiom as a property element of its subject's node element."""

    comment_pattern = COMMENT_PATTERN

    def write_edits(self) -> None:
        self._index_document()
        targets = {}
        for subject, additions in self.edges.by_subject.items():
            nodes = self._nodes[subject]
            written_edges = {edge for node in nodes for edge in self._delete_assertions(subject, node)}
            candidates = [node for node in nodes if node.element is node.top_level or node.element.children]
            if additions and candidates:
                targets[subject] = max(candidates, key=lambda node: _score_element(node.element, additions[0].edge))
                edges = [addition.edge for addition in additions if addition.edge not in written_edges]
                self._insert_assertions(targets[subject].element, edges)
        self.transfer_annotations(self._reifications)
        for subject, node in targets.items():
            for text in self._format_reifications(self.edges.by_subject[subject], node.top_level):
                self.buffer.insert_after(node.top_level, text)
        # Innermost first, because one detached node can contain another.
        for element, top_level in sorted(self._detached_nodes, key=lambda node: -node.element.start):
            self.buffer.insert_after(top_level, self.buffer.extract_span(element))
        for iri in self.undeclared_properties:
            tag = OWL + "AnnotationProperty"
            self._insert_block(tag, iri, f"<{self._format_name(tag)} {self._format_attribute('about', iri)}/>")
        for subject, additions in self.edges.by_subject.items():
            if additions and subject not in targets:
                self._insert_description(additions)

    def update_node(
        self, node: _Node, parent: str, merged: list[rdf.Reification[_Node]], provenance: list[AxiomAnnotation]
    ) -> None:
        children = node.element.children
        if target := _find_child(node.element, rdf.TARGET):
            self._replace_object(target, parent)
            self._delete_property(target, node.top_level)
        texts = [text for reification in merged for text in reification.annotations]
        texts += (self._format_property(*annotation, node.element.scope) for annotation in provenance)
        for text in dict.fromkeys(texts):
            if text not in map(self.buffer.copy_span, children):
                self.buffer.insert_after(children[-1], text)

    def delete_node(self, node: _Node) -> None:
        self.buffer.delete_span(node.top_level)

    def _index_document(self) -> None:
        self._root = root = parse_root(self.buffer.text, DEFAULT_BASE)
        self._formatter = XmlFormatter(self.buffer, root)
        self._property_order = rdf.PropertyOrder([c.tag for c in e.iter_children()] for e in root.iter_children())
        self._nodes: dict[str, list[_Node]] = {subject: [] for subject in self.edges.by_subject}
        self._reifications: dict[Edge, list[rdf.Reification[_Node]]] = defaultdict(list)
        self._blocks: dict[str, list[tuple[str, Span]]] = defaultdict(list)
        self._raw_iris: dict[str, tuple[Scope, str]] = {}
        self._new_prefixes: dict[str, str] = {}
        self._new_names: dict[Element, str] = {}
        self._detached_nodes: list[_Node] = []
        removes_types = any(edge.relation == "type" for edge in self.edges.removals)
        # Most files nest only empty nodes, which matter only because their element names can assert a type.
        self._nested_node = re.compile(_SUBJECT_ATTRIBUTE + ("" if removes_types else "[^>]*(?<!/)>"))
        for element in root.iter_children() if root.tag == RDF + "RDF" else [root]:
            self._last, node = element, _Node(element, element)
            self._blocks[element.tag].append((self._index_node(node), Span(element.start, element.end)))
            text = self.buffer[element] if self.edges.removals else ""
            if "annotatedSource" in text and ("subClassOf" in text or removes_types):
                self._index_reification(node)
        for blocks in self._blocks.values():
            blocks.sort()

    def _index_node(self, node: _Node) -> str:
        """Record how `node` and its nested nodes write their IRIs, and index the subjects. Return the IRI of `node`."""
        element = node.element
        iri = _get_subject(element)
        if attribute := element.find_attribute("about", "ID"):
            raw = attribute.raw_value
            raw = raw if attribute.name.endswith("about") else f"{raw[0]}#{raw[1:]}"
            self._raw_iris.setdefault(iri, (element.scope, raw))
        if iri in self._nodes:
            self._nodes[iri].append(node)
        if self._nested_node.search(self.buffer.text, *element.content):
            for child in element.children:
                parse_type = child.find_attribute("parseType")
                for nested in child.children if parse_type is None or "Collection" in parse_type.raw_value else ():
                    self._index_node(_Node(nested, node.top_level))
        return iri

    def _index_reification(self, node: _Node) -> None:
        element = node.element
        if (source := _find_child(element, rdf.SOURCE)) is None:
            return
        for nested in source.children:  # An annotation on an annotation encloses the node of the axiom.
            self._index_reification(_Node(nested, node.top_level))
        if _get_object(source) in self._nodes:
            triple = rdf.get_reified_triple({child.tag: _get_object(child) for child in element.children})
            if edge := self.find_removal(*triple):
                texts = [self.buffer.copy_span(c) for c in element.children if c.tag not in rdf.REIFICATION_PROPERTIES]
                scope = element.scope if element is node.top_level and not element.attributes else None
                self._reifications[edge].append(rdf.Reification(node, texts, scope))

    def _delete_assertions(self, subject: str, node: _Node) -> Iterator[Edge]:
        """Delete the removed edges of `node`, and yield each replacement that is written in the same position."""
        element = node.element
        for child in element.children:
            edge = self.find_removal(subject, child.tag, _get_object(child)) if child.tag in rdf.RELATIONS else None
            if edge and not _has_property_attributes(child):
                statement_id, replacement = child.find_attribute("ID"), self.edges.removals[edge]
                # rdf:ID names the statement, so other descriptions may refer to it.
                self.record_removal(edge, [self.buffer[statement_id]] if statement_id else [])
                if statement_id and replacement:
                    self._replace_object(child, replacement.parent)
                    yield replacement
                self._delete_property(child, node.top_level)
        if (edge := Edge(subject, element.tag, "type")) in self.edges.removals:
            self.record_removal(edge)
            replacement = self.edges.removals[edge]
            curie = replacement and find_curie(replacement.parent, element.scope.namespaces)
            name = curie.removeprefix(":") if curie else self._format_name(_DESCRIPTION, element.scope)
            self._new_names[element] = name
            self.buffer.replace_span(Span(element.start + 1, element.start + 1 + len(element.name)), name)
            if element.content_end < element.end:
                self.buffer.replace_span(Span(element.content_end, element.end), f"</{name}>")
            if curie and replacement:
                yield replacement

    def _replace_object(self, original: Element, iri: str) -> None:
        """Insert a copy of the property element `original` whose object is `iri`."""
        attributes = [self.buffer[a] for a in original.attributes if a is not original.find_attribute("resource")]
        attributes.append(self._format_attribute("resource", iri, original.scope))
        self.buffer.insert_before(original, f"<{original.name} {' '.join(attributes)}/>")

    def _delete_property(self, element: Element, top_level: Element) -> None:
        """Delete a property `element`. Older tools describe a class at its first mention, so that moves out."""
        detached_nodes = [_Node(nested, top_level) for nested in element.children if not self._is_redundant(nested)]
        self.buffer.delete_span(element, [self.buffer.copy_span(node.element) for node in detached_nodes])
        self._detached_nodes += detached_nodes

    def _is_redundant(self, element: Element) -> bool:
        """Return whether the nested node `element` asserts nothing but a type that a top-level element repeats."""
        if element.children or _has_property_attributes(element):
            return False
        iri = _get_subject(element)
        return element.tag == _DESCRIPTION or any(iri == other for other, _ in self._blocks[element.tag])

    def _insert_assertions(self, element: Element, edges: list[Edge]) -> None:
        buffer = self.buffer
        texts = [self._format_property(rdf.PREDICATES[edge.relation], edge.parent, element.scope) for edge in edges]
        if element.children:
            statements = [(child.tag, _get_object(child) or ANONYMOUS_KEY) for child in element.children]
            for edge, text in zip(edges, texts, strict=True):
                if index := self._property_order.find_index(statements, rdf.PREDICATES[edge.relation], edge.parent):
                    buffer.insert_after(element.children[index - 1], text)
                else:
                    buffer.insert_before(element.children[0], text)
        elif edges:
            content = self._formatter.format_content(texts, buffer.get_indent(element.start))
            if element.content_end == element.end:
                name = self._new_names.get(element, element.name)
                buffer.replace_span(Span(element.end - 2, element.end), f">{content}</{name}>")
            else:
                content = content.rstrip() if buffer.is_multiline(element.content) else content
                buffer.insert_text(element.content_start, content)

    def _insert_description(self, additions: list[EdgeAddition]) -> None:
        edge, indent = additions[0].edge, self.buffer.get_indent(self._last.start)
        about = " " + self._format_attribute("about", edge.subject)
        children = [self._format_property(rdf.PREDICATES[a.edge.relation], a.edge.parent) for a in additions]
        element = self._formatter.format_element(self._format_name(_DESCRIPTION), children, indent, about)
        separator = "" if indent is None else "\n" + indent
        text = separator.join([element, *self._format_reifications(additions, self._last)])
        self._insert_block(OWL + ("Class" if edge.relation == "subclass" else "NamedIndividual"), edge.subject, text)

    def _insert_block(self, tag: str, iri: str, text: str) -> None:
        if blocks := [block for block in self._blocks[tag] if block[0]]:
            self.buffer.insert_block(blocks, iri, text)
        elif tag == OWL + "AnnotationProperty" and (headers := self._blocks[OWL + "Ontology"]):
            self.buffer.insert_after(headers[0][1], text)
        else:
            self.buffer.insert_after(self._last, text)

    def _format_reifications(self, additions: list[EdgeAddition], sibling: Element) -> Iterator[str]:
        for properties in self.build_reifications(additions):
            children = [self._format_property(predicate, value) for predicate, value in properties]
            indent = self.buffer.get_indent(sibling.start)
            yield self._formatter.format_element(self._format_name(rdf.AXIOM), children, indent)

    def _format_property(self, predicate: str, value: str | Literal, scope: Scope | None = None) -> str:
        name = self._format_name(predicate, scope)
        if not isinstance(value, Literal):
            return f"<{name} {self._format_attribute('resource', value, scope)}/>"
        datatype = value.datatype and " " + self._format_attribute("datatype", value.datatype, scope)
        return f"<{name}{datatype}>{escape_xml(self.buffer, value.text)}</{name}>"

    def _format_attribute(self, local_name: str, iri: str, scope: Scope | None = None) -> str:
        scope = scope or self._root.scope
        source_scope, raw_value = self._raw_iris.get(iri, (None, ""))
        if source_scope is None or source_scope.base != scope.base:
            raw_value = f'"{escape_xml(self.buffer, relativize_iri(iri, scope.base))}"'
        return f"{self._format_name(RDF + local_name, scope, requires_prefix=True)}={raw_value}"

    def _format_name(self, iri: str, scope: Scope | None = None, *, requires_prefix: bool = False) -> str:
        """Return the qualified name of `iri`, a term of a standard vocabulary. Declare its namespace if necessary."""
        namespace = next(namespace for namespace in _DEFAULT_PREFIXES if iri.startswith(namespace))
        local_name = iri.removeprefix(namespace)
        for prefix, bound_namespace in sorted((scope or self._root.scope).namespaces.items()):
            if bound_namespace == namespace and (prefix or not requires_prefix):
                return f"{prefix}:{local_name}" if prefix else local_name
        if namespace not in self._new_prefixes:
            candidates = (_DEFAULT_PREFIXES[namespace] + str(n or "") for n in count())
            prefix = self._new_prefixes[namespace] = next(p for p in candidates if f"xmlns:{p}" not in self.buffer.text)
            self.buffer.insert_before(self._root.attributes[-1], f'xmlns:{prefix}="{namespace}"')
        return f"{self._new_prefixes[namespace]}:{local_name}"


def _get_subject(node: Element) -> str:
    if (attribute := node.find_attribute("about", "ID")) is None:
        return ""
    return resolve_iri(node.scope.base, "#" * attribute.name.endswith("ID") + node.get_value(attribute))


def _get_object(element: Element) -> str:
    """Return the IRI of the object of a property `element`, or "" for a literal or a blank node."""
    if resource := element.find_attribute("resource"):
        return resolve_iri(element.scope.base, element.get_value(resource))
    return _get_subject(element.children[0]) if element.children else ""


def _find_child(element: Element, tag: str) -> Element | None:
    return next((child for child in element.children if child.tag == tag), None)


def _has_property_attributes(element: Element) -> bool:
    return not all(_SYNTAX_ATTRIBUTE.fullmatch(attribute.name) for attribute in element.attributes)


def _score_element(element: Element, edge: Edge) -> tuple[bool, bool, int]:
    """Score one of the node elements of a subject as the parent element for `edge`. Higher is better."""
    is_class = element.tag in (OWL + "Class", RDFS + "Class")
    has_predicate = _find_child(element, rdf.PREDICATES[edge.relation]) is not None
    return has_predicate, is_class == (edge.relation == "subclass"), element.end - element.start
