"""The registry of syntax writers, by the name that the parsers give each syntax."""

from ontosub.formats.parsers.format_detection import Format
from ontosub.formats.writers.syntaxes.base import SyntaxWriter
from ontosub.formats.writers.syntaxes.functional import FunctionalWriter
from ontosub.formats.writers.syntaxes.jsonld import JsonLdWriter
from ontosub.formats.writers.syntaxes.manchester import ManchesterWriter
from ontosub.formats.writers.syntaxes.obo import OboWriter
from ontosub.formats.writers.syntaxes.obographs import OboGraphsWriter
from ontosub.formats.writers.syntaxes.owlxml import OwlXmlWriter
from ontosub.formats.writers.syntaxes.rdfxml import RdfXmlWriter
from ontosub.formats.writers.syntaxes.turtle import TurtleWriter

__all__ = ["SYNTAX_WRITERS", "SyntaxWriter"]

SYNTAX_WRITERS: dict[Format, type[SyntaxWriter]] = {
    "rdfxml": RdfXmlWriter,
    "turtle": TurtleWriter,
    "ntriples": TurtleWriter,
    "jsonld": JsonLdWriter,
    "owlxml": OwlXmlWriter,
    "functional": FunctionalWriter,
    "manchester": ManchesterWriter,
    "obo": OboWriter,
    "obographs": OboGraphsWriter,
}
