"""The parser of each format, by format name."""

from collections.abc import Callable
from importlib import import_module

from ontosub.formats.parsers.document import Document
from ontosub.formats.parsers.format_detection import Format
from ontosub.formats.parsers.module import Module
from ontosub.progress import Progress

_PARSER_MODULES: dict[Format, str] = {
    "rdfxml": "rdf.rdfxml",
    "turtle": "rdf.triples",
    "ntriples": "rdf.triples",
    "jsonld": "rdf.triples",
    "owlxml": "owl.owlxml",
    "functional": "owl.functional",
    "manchester": "owl.manchester",
    "obo": "obo",
    "obographs": "obographs",
}


def get_parser(format_name: Format) -> Callable[[Document, Progress], Module]:
    """Return the `parse_document` function for `format_name`. Its module and libraries are imported on demand."""
    return import_module(f"{__package__}.{_PARSER_MODULES[format_name]}").parse_document
