"""OWL/XML: https://www.w3.org/TR/owl2-xml-serialization/"""

from sys import intern

from ontosub.formats.parsers.document import Document
from ontosub.formats.parsers.errors import MAX_NESTING, ReadError, make_nesting_error
from ontosub.formats.parsers.grammar import ENTITY_KINDS
from ontosub.formats.parsers.iris import has_scheme, resolve_iri
from ontosub.formats.parsers.module import Module, make_literal
from ontosub.formats.parsers.owl.axiom_builder import AxiomBuilder
from ontosub.formats.parsers.tokens import expand_iri
from ontosub.formats.parsers.xml_stream import BASE, LANG, Element, iter_xml_batches
from ontosub.ontology import Term
from ontosub.progress import Progress


def parse_document(document: Document, progress: Progress) -> Module:
    """Parse the OWL/XML `document`."""
    module = Module()
    builder = AxiomBuilder(module)
    for root, is_complete in iter_xml_batches(document.utf8, progress):
        module.iri, module.version_iri = root.get("ontologyIRI", ""), root.get("versionIRI", "")
        module.base = root.get(BASE) or module.iri or module.base
        for element in root if is_complete else root[:-1]:
            try:
                _parse_element(element, builder, 0)
            except ReadError as error:
                raise ReadError(error.cause, element.sourceline) from None
    return module


def _parse_element(element: Element, builder: AxiomBuilder, depth: int) -> list[Term]:
    """Return the terms that `element` contributes to the operands of its parent."""
    kind, module = element.tag.rpartition("}")[2], builder.module
    if kind in ENTITY_KINDS or kind in ("IRI", "AbbreviatedIRI"):
        return [_parse_iri(element, kind, module)]
    if kind == "Literal":
        text = "".join(element.itertext()) if len(element) else element.text or ""
        return [make_literal(text, element.get(LANG, ""), element.get("datatypeIRI", ""))]
    if kind == "AnonymousIndividual":
        return [module.add_anonymous_individual("_:" + element.get("nodeID", ""))]
    if kind == "Prefix":
        module.prefixes[element.get("name", "").removesuffix(":")] = element.get("IRI", "")
    if kind in ("Prefix", "Annotation"):
        return []
    if depth >= MAX_NESTING:
        raise make_nesting_error()

    children = [
        (child.tag.rpartition("}")[2], term) for child in element for term in _parse_element(child, builder, depth + 1)
    ]
    operands = [term for _, term in children]
    if kind == "FacetRestriction":
        return [element.get("facet", ""), *operands]
    if kind == "Declaration" and children:
        kind = children[0][0]
    elif kind == "Import":
        operands = [(element.text or "").strip()]
    elif kind == "HasKey":
        keys = ([term for tag, term in children[1:] if (tag == "DataProperty") == is_data] for is_data in (False, True))
        operands[1:] = [builder.build_construct("", group) or "" for group in keys]
    elif (count := element.get("cardinality", "").strip()).isdecimal() and len(count) < 19:
        operands.insert(0, int(count))
    term = builder.build_construct(kind, operands)
    return [] if term is None else [term]


def _parse_iri(element: Element, kind: str, module: Module) -> str:
    text = (element.text or "").strip()
    abbreviated_iri = text if kind == "AbbreviatedIRI" else element.get("abbreviatedIRI")
    if abbreviated_iri is not None:
        curie = abbreviated_iri if ":" in abbreviated_iri else ":" + abbreviated_iri
        return intern(resolve_owlxml_iri(module.base, expand_iri(curie, module.prefixes)))
    reference = text if kind == "IRI" else element.get("IRI")
    if reference is None:
        raise ReadError(f"a {kind} has no IRI")
    return intern(resolve_owlxml_iri(module.base, reference))


def resolve_owlxml_iri(base: str, reference: str) -> str:
    """Resolve `reference` against `base`. Protégé strips the base as a string prefix, contrary to RFC 3986."""
    is_standard = has_scheme(reference) or reference.startswith((".", "#"))
    return resolve_iri(base, reference) if is_standard else base + reference
