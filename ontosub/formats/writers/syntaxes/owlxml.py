"""The writer for OWL/XML, in which Protégé sorts the axioms by kind and then by term."""

from ontosub.formats.parsers.owl.owlxml import resolve_owlxml_iri
from ontosub.formats.parsers.tokens import expand_iri
from ontosub.formats.writers.edge_changes import EdgeAddition
from ontosub.formats.writers.provenance import AxiomAnnotation
from ontosub.formats.writers.syntaxes.assertion_index import AXIOM_KINDS, RELATIONS, AssertionIndex
from ontosub.formats.writers.syntaxes.base import SyntaxWriter
from ontosub.formats.writers.syntaxes.serialization_style import find_curie, relativize_iri
from ontosub.formats.writers.syntaxes.xml_spans import COMMENT_PATTERN, Element, XmlFormatter, escape_xml, parse_root
from ontosub.formats.writers.text_edit_buffer import ANONYMOUS_KEY, Span
from ontosub.ontology import Edge, Literal

_HEADER_KINDS = {"Prefix", "Import", "Annotation", "Declaration"}
_PRECEDING_KINDS = {
    "subclass": _HEADER_KINDS | {"EquivalentClasses"},
    "type": _HEADER_KINDS | {"EquivalentClasses", "SubClassOf", "DisjointClasses", "DisjointUnion"},
}


class OwlXmlWriter(SyntaxWriter):
    """Writes each axiom as an element at its sorted position."""

    comment_pattern = COMMENT_PATTERN

    def write_edits(self) -> None:
        self._index_document()
        for iri in self.undeclared_properties:
            text = self._format_element("Declaration", [self._format_entity("AnnotationProperty", iri)], self._indent)
            if self._property_declarations:
                self.buffer.insert_sorted(self._property_declarations, iri, text)
            else:
                self._insert_after_kinds(_HEADER_KINDS, text)
        for addition in sorted(self.edges.additions, key=lambda addition: addition.edge.relation):
            edge, text = addition.edge, self._format_axiom(addition)
            if not (self._assertions.insert_by_subject(edge, text) or self._assertions.insert_by_relation(edge, text)):
                self._insert_after_kinds(_PRECEDING_KINDS[edge.relation], text)

    def _index_document(self) -> None:
        root = parse_root(self.buffer.text, self.module.base)
        self._formatter, self._assertions = XmlFormatter(self.buffer, root), AssertionIndex(self)
        self._tag_prefix = "".join(root.name.rpartition(":")[:2])
        self._iri_attributes: dict[str, str] = {}
        self._property_declarations: list[tuple[str, Span]] = []
        self._last_spans: dict[str, Span] = {}
        for axiom in root.iter_children():
            kind, span = _get_local_name(axiom), Span(axiom.start, axiom.end)
            self._last_spans[kind] = span
            if kind == "Declaration":
                iri = self._resolve_entity(axiom.children[-1])
                if _get_local_name(axiom.children[-1]) == "AnnotationProperty":
                    self._property_declarations.append((iri, span))
            elif relation := RELATIONS.get(kind):
                *annotations, first, second = axiom.children
                subject, parent = (first, second) if relation == "subclass" else (second, first)
                edge = Edge(self._resolve_entity(subject), self._resolve_entity(parent), relation)
                self._assertions.register_assertion(edge, span, annotations)
        self._property_declarations.sort()
        self._indent = self.buffer.get_indent(max(self._last_spans.values()).start)

    def _insert_after_kinds(self, kinds: set[str], text: str) -> None:
        spans = [span for kind, span in self._last_spans.items() if kind in kinds]
        self.buffer.insert_after(max(spans or self._last_spans.values()), text)

    def _resolve_entity(self, entity: Element) -> str:
        """Return the IRI of `entity`, and record the attribute that names it."""
        if (attribute := entity.find_attribute("IRI", "abbreviatedIRI")) is None:
            return ANONYMOUS_KEY
        value = entity.get_value(attribute)
        if attribute.name == "IRI":
            iri = resolve_owlxml_iri(self.module.base, value)
        else:
            iri = expand_iri(value if ":" in value else ":" + value, self.module.prefixes)
        self._iri_attributes.setdefault(iri, self.buffer[attribute])
        return iri

    def _format_axiom(self, addition: EdgeAddition) -> str:
        edge = addition.edge
        annotations = self.merge_annotations(addition, map(self._format_annotation, addition.provenance))
        operands = [self._format_entity("Class", edge.parent)]
        if edge.relation == "subclass":
            operands.insert(0, self._format_entity("Class", edge.subject))
        else:
            operands.append(self._format_entity("NamedIndividual", edge.subject))
        return self._format_element(AXIOM_KINDS[edge.relation], annotations + operands, self._indent)

    def _format_annotation(self, annotation: AxiomAnnotation) -> str:
        name, attribute = self._tag_prefix + "IRI", ""
        if isinstance(annotation.value, Literal):
            name = self._tag_prefix + "Literal"
            attribute = annotation.value.datatype and f' datatypeIRI="{annotation.value.datatype}"'
        value = f"<{name}{attribute}>{escape_xml(self.buffer, annotation.text)}</{name}>"
        children = [self._format_entity("AnnotationProperty", annotation.predicate), value]
        return self._format_element("Annotation", children, self._formatter.get_child_indent(self._indent))

    def _format_entity(self, kind: str, iri: str) -> str:
        if (attribute := self._iri_attributes.get(iri)) is None:
            curie = find_curie(iri, self.module.prefixes)
            value = escape_xml(self.buffer, curie or relativize_iri(iri, self.module.base))
            attribute = f'{"abbreviatedIRI" if curie else "IRI"}="{value}"'
        return f"<{self._tag_prefix}{kind} {attribute}/>"

    def _format_element(self, kind: str, children: list[str], indent: str | None) -> str:
        return self._formatter.format_element(self._tag_prefix + kind, children, indent)


def _get_local_name(element: Element) -> str:
    return element.name.rpartition(":")[2]
