"""Parse Turtle, N-Triples and JSON-LD to triples with Oxigraph, which has no network access."""

import io
import json
import re
from bisect import bisect_left
from collections import defaultdict, deque
from contextlib import suppress
from sys import intern
from typing import Any

import pyoxigraph
from pyoxigraph import BlankNode, NamedNode, RdfFormat

from ontosub.formats.parsers.document import DEFAULT_BASE, Document
from ontosub.formats.parsers.errors import MAX_NESTING, ReadError, make_nesting_error, make_truncation_error, quote_text
from ontosub.formats.parsers.format_detection import FORMAT_NAMES
from ontosub.formats.parsers.json_text import JsonValue, load_json
from ontosub.formats.parsers.module import Module, make_literal
from ontosub.formats.parsers.rdf.expressions import Triples
from ontosub.formats.parsers.rdf.mapping import map_triples
from ontosub.formats.parsers.rdf.normalize_input import normalize_turtle
from ontosub.formats.parsers.tokens import get_line_number
from ontosub.formats.parsers.truncation import check_turtle
from ontosub.ontology import Literal
from ontosub.progress import Progress


def parse_document(document: Document, progress: Progress) -> Module:
    """Parse the Turtle, N-Triples or JSON-LD `document`."""
    try:
        return _parse_json_ld(document, progress) if document.format == "jsonld" else _parse_turtle(document, progress)
    except SyntaxError as error:
        message = re.sub(r"^Parser error [^:]*: ", "", error.msg)
        if "Unexpected end" in message:
            raise make_truncation_error("its last statement is not finished", error.lineno) from None
        line = _find_error_line(document.text) if document.format == "jsonld" else error.lineno
        raise ReadError(f"this is not valid {FORMAT_NAMES[document.format]}: {message[:200]}", line) from None


def _parse_turtle(document: Document, progress: Progress) -> Module:
    """Parse `document` as Turtle. N-Triples is a subset, and a file may start as one and continue as the other."""
    data = document.utf8
    check_turtle(data)
    # Oxigraph frees nested triple terms recursively, so deep nesting would overflow the stack.
    if data.count(b"<<(") > MAX_NESTING:
        raise ReadError(f"it holds RDF 1.2 triple terms, which are not OWL, past the nesting limit of {MAX_NESTING}")
    with suppress(SyntaxError):
        return _parse_triples(data, RdfFormat.TURTLE, progress)
    return _parse_triples(normalize_turtle(document.text).encode(), RdfFormat.TURTLE, progress)


def _parse_json_ld(document: Document, progress: Progress) -> Module:
    _check_json_ld(document.text)
    return _parse_triples(document.utf8, RdfFormat.JSON_LD, progress)


def _parse_triples(data: bytes, syntax: RdfFormat, progress: Progress) -> Module:
    module, stream = Module(), io.BytesIO(data)
    parser = pyoxigraph.parse(stream, syntax, base_iri=module.base, lenient=True)
    triples: Triples = defaultdict(list)
    value: str | Literal
    for triple_index, quad in enumerate(parser):
        if not triple_index % 20_000:
            progress("Reading", stream.tell() / len(data))
        subject, target = quad.subject, quad.object
        if type(target) is NamedNode:
            value = intern(target.value)
        elif type(target) is BlankNode:
            value = str(target)
        elif type(target) is pyoxigraph.Literal:
            value = make_literal(target.value, target.language or "", target.datatype.value)
        else:
            continue
        name = intern(subject.value) if type(subject) is NamedNode else str(subject)
        triples[quad.predicate.value].append((name, value))
    module.prefixes, module.base = parser.prefixes, parser.base_iri or module.base
    return map_triples(triples, [], module)


def _find_error_line(text: str) -> int:
    """Bisect for the line of the first invalid node of the JSON-LD `text`, which Oxigraph does not report."""
    root = JsonValue(text)
    graph = root.get("@graph")
    nodes = (graph or root).items

    def has_error(count: int) -> bool:
        leading_nodes = [node.data for node in nodes[:count]]
        partial_document = json.dumps(root.data | {"@graph": leading_nodes} if graph else leading_nodes)
        try:
            deque(pyoxigraph.parse(partial_document, RdfFormat.JSON_LD, base_iri=DEFAULT_BASE, lenient=True), maxlen=0)
        except SyntaxError:
            return True
        return False

    return get_line_number(text, [root, *nodes][bisect_left(range(len(nodes)), True, key=has_error)].start)


def _check_json_ld(text: str) -> None:
    stack, has_keywords = [load_json(text)], False
    while stack:
        node = stack.pop()
        if isinstance(node, list):
            stack.extend(node)
        elif isinstance(node, dict):
            has_keywords = has_keywords or not node.keys().isdisjoint(("@context", "@id", "@graph"))
            contexts = node.get("@context", node.get("@import"))
            for context in contexts if isinstance(contexts, list) else [contexts]:
                if isinstance(context, str):
                    raise ReadError(
                        f"its JSON-LD context is in another file, {quote_text(context)}, and nothing is fetched. "
                        "Put the context into the file, or save the ontology as Turtle.",
                        get_line_number(text, max(text.find(f'"{context}"'), 0)),
                    )
                if isinstance(context, dict):
                    _check_term_depth(context)
            stack.extend(node.values())
    if not has_keywords:
        raise ReadError("this is JSON, but not an ontology: it is neither JSON-LD nor OBO Graphs")


def _check_term_depth(context: dict[str, Any]) -> None:
    """Limit the depth of term definitions in `context`, since Oxigraph resolves them recursively."""
    dependencies = {}
    for term, definition in context.items():
        texts = [term, *(definition.values() if isinstance(definition, dict) else [definition])]
        names = {name for text in texts if isinstance(text, str) for name in (text, text.partition(":")[0])}
        dependencies[term] = {name for name in names if name in context and name != term and name[:1] != "@"}
    level = set(context)
    for _ in range(MAX_NESTING):
        if not (level := {name for term in level for name in dependencies[term]}):
            return
    raise make_nesting_error()
