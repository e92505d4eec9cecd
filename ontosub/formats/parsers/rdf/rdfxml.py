"""Parse RDF/XML to triples: https://www.w3.org/TR/rdf-syntax-grammar/

One pass of libxml2 checks well-formedness, expands entities and gives line numbers. Axiom annotations, which are
half of a typical OBO release, are never visited.
"""

import re
from collections import defaultdict
from itertools import count

from lxml import etree

from ontosub.formats.parsers.document import Document
from ontosub.formats.parsers.iris import resolve_iri
from ontosub.formats.parsers.module import Module, make_literal, normalize_language_tag
from ontosub.formats.parsers.rdf.expressions import Triples
from ontosub.formats.parsers.rdf.mapping import map_triples
from ontosub.formats.parsers.vocabulary import OWL, RDF, TYPE, XML, XSD
from ontosub.formats.parsers.xml_stream import BASE, LANG, Element, iter_xml_batches
from ontosub.ontology import Annotation, Literal
from ontosub.progress import Progress

_ABOUT, _ID, _NODE_ID, _RESOURCE, _DATATYPE, _PARSE_TYPE, _DESCRIPTION = _SYNTAX_ATTRIBUTES = [
    f"{{{RDF}}}{name}" for name in ("about", "ID", "nodeID", "resource", "datatype", "parseType", "Description")
]
_QUALIFIED_ATTRIBUTES = {name.partition("}")[2]: name for name in _SYNTAX_ATTRIBUTES}
_PLAIN_STRING = [(_DATATYPE, XSD + "string")]
_is_html = re.compile(
    r"(?:\{[^}]*+\})?(?:[abip]|[dou]l|h[1-6r]|br|em|div|img|pre|span|html|body|table|strong)"
).fullmatch
# An owl:Axiom is relevant only if it contains the description of a blank node, which may be shared.
_RELEVANCE_FILTER = "[not(self::owl:Axiom) or */*]"
_select_all_nodes, _select_complete_nodes = (
    etree.XPath(path + _RELEVANCE_FILTER, namespaces={"owl": OWL}) for path in ("*", "*[last()]/preceding-sibling::*")
)


def parse_document(document: Document, progress: Progress) -> Module:
    """Parse the RDF/XML `document`."""
    module, extractor = Module(), _TripleExtractor()
    for root, is_complete in iter_xml_batches(document.utf8, progress):
        base = resolve_iri(module.base, root.get(BASE, ""))
        if root.tag.endswith("}RDF"):
            nodes = (_select_all_nodes if is_complete else _select_complete_nodes)(root)
            extractor.extract_triples(nodes, base, normalize_language_tag(root.get(LANG, "")))
        elif is_complete:
            extractor.extract_triples([root], module.base, "")
    module.base = base
    module.prefixes = {prefix or "": iri for prefix, iri in root.nsmap.items()}
    return map_triples(extractor.triples, extractor.string_triples, module)


class _IriCache(dict[str, str]):
    """The IRI of each element or attribute name."""

    def __missing__(self, name: str) -> str:
        self[name] = iri = name.lstrip("{").replace("}", "", 1)
        return iri


class _TripleExtractor:
    def __init__(self) -> None:
        self.triples: Triples = defaultdict(list)
        self.string_triples: list[Annotation] = []
        self.iris_by_tag = _IriCache()
        self.absolute_iris: dict[str, str] = {}
        self.blank_node_ids = (f"_:#{number}" for number in count())
        self.stack: list[tuple[str, Element, str, str]] = []

    def extract_triples(self, nodes: list[Element], base: str, language: str) -> None:
        for node in nodes:
            self.parse_node(node, base, language)
            # An RDF list nests as deep as it is long, so an explicit stack replaces recursion.
            while self.stack:
                self.parse_properties(*self.stack.pop())

    def resolve_reference(self, reference: str, base: str) -> str:
        """Resolve `reference` against `base`. Absolute IRIs are interned."""
        iri = self.absolute_iris.get(reference)
        if iri is None:
            iri = resolve_iri(base, reference)
            if iri is reference:
                self.absolute_iris[reference] = iri
        return iri

    def parse_node(self, element: Element, base: str, language: str) -> str:
        attributes = element.items()
        if len(attributes) == 1 and attributes[0][0] == _ABOUT:
            subject = self.resolve_reference(attributes[0][1], base)
        elif not attributes:
            subject = next(self.blank_node_ids)
        else:
            attrs, base, language = _parse_attributes(attributes, base, language)
            reference = attrs.get(_ABOUT, f"#{attrs[_ID]}" if _ID in attrs else None)
            subject = self.parse_subject(attrs, reference, base, language)
        if element.tag != _DESCRIPTION:
            self.triples[TYPE].append((subject, self.iris_by_tag[element.tag]))
        self.stack.append((subject, element, base, language))
        return subject

    def parse_subject(self, attrs: dict[str, str], reference: str | None, base: str, language: str) -> str:
        """Return the node for `reference` or a blank node, and add the property attributes in `attrs`."""
        if reference is not None:
            subject = self.resolve_reference(reference, base)
        else:
            subject = "_:" + attrs[_NODE_ID] if _NODE_ID in attrs else next(self.blank_node_ids)
        for name, text in attrs.items():
            if _is_property(name):
                predicate = self.iris_by_tag[name]
                value = self.resolve_reference(text, base) if predicate == TYPE else Literal(text, language)
                self.triples[predicate].append((subject, value))
        return subject

    def parse_properties(self, subject: str, node: Element, base: str, language: str) -> None:
        triples, string_triples, iris_by_tag = self.triples, self.string_triples, self.iris_by_tag
        for element in node:
            predicate, attributes = iris_by_tag[element.tag], element.items()
            # The first two branches are fast paths for the third.
            if (not attributes or attributes == _PLAIN_STRING) and not len(element):
                text_language = "" if attributes else language
                string_triples.append(Annotation(subject, predicate, element.text or "", text_language))
            elif len(attributes) == 1 and attributes[0][0] == _RESOURCE:
                triples[predicate].append((subject, self.resolve_reference(attributes[0][1], base)))
            else:
                value = self.parse_object(element, *_parse_attributes(attributes, base, language))
                triples[predicate].append((subject, value))

    def parse_object(self, element: Element, attrs: dict[str, str], base: str, language: str) -> str | Literal:
        parse_type = attrs.get(_PARSE_TYPE)
        if parse_type == "Resource":
            blank_node = next(self.blank_node_ids)
            self.stack.append((blank_node, element, base, language))
            return blank_node
        if parse_type == "Collection":
            return self.build_collection([self.parse_node(child, base, language) for child in element])
        if len(element) and not parse_type and _DATATYPE not in attrs and not _is_markup(element):
            return [self.parse_node(child, base, language) for child in element][0]  # noqa: RUF015
        if parse_type or len(element):
            return Literal("".join(element.itertext()), language)
        if _RESOURCE in attrs or _NODE_ID in attrs or (not element.text and any(map(_is_property, attrs))):
            return self.parse_subject(attrs, attrs.get(_RESOURCE), base, language)
        datatype = self.resolve_reference(attrs[_DATATYPE], base) if _DATATYPE in attrs else ""
        return make_literal(element.text or "", language, datatype)

    def build_collection(self, members: list[str]) -> str:
        rest = RDF + "nil"
        for member in reversed(members):
            cell = next(self.blank_node_ids)
            self.triples[RDF + "first"].append((cell, member))
            self.triples[RDF + "rest"].append((cell, rest))
            rest = cell
        return rest


def _parse_attributes(attributes: list[tuple[str, str]], base: str, language: str) -> tuple[dict[str, str], str, str]:
    if not attributes:
        return {}, base, language
    attrs = {_QUALIFIED_ATTRIBUTES.get(name, name): text for name, text in attributes}
    base = resolve_iri(base, attrs[BASE]) if BASE in attrs else base
    return attrs, base, normalize_language_tag(attrs.get(LANG, language))


def _is_markup(element: Element) -> bool:
    """Return whether `element` holds HTML without a parseType. A nested node element has no direct text."""
    first_child = element[0]
    if _is_html(first_child.tag) and set(first_child.attrib).isdisjoint((*_SYNTAX_ATTRIBUTES, *_QUALIFIED_ATTRIBUTES)):
        return True
    return bool(((element.text or "") + (first_child.text or "") + (first_child.tail or "")).strip())


def _is_property(attribute: str) -> bool:
    return attribute[0] == "{" and attribute not in _SYNTAX_ATTRIBUTES and not attribute.startswith(XML, 1)
