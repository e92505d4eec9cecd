"""The mapping between IRIs and their serialized names in a Functional or Manchester syntax document."""

from ontosub.formats.parsers import tokens
from ontosub.formats.parsers.iris import resolve_iri
from ontosub.formats.parsers.module import Module
from ontosub.formats.writers.provenance import AxiomAnnotation
from ontosub.formats.writers.syntaxes.serialization_style import find_curie, quote_literal, relativize_iri
from ontosub.ontology import Literal

NON_COMMENT_TOKEN = r""""(?:[^"\\]++|\\.)*+"|<(?![\s=])[^<>\r\n]*+>|[\w:][^\s(),<"']*+"""
"""A string, an IRI or a name: the tokens inside which a comment cannot start."""


class NameTable:
    """Records the first serialized name of each IRI, so that new axioms use the same name."""

    def __init__(self, module: Module) -> None:
        self._module = module
        self._prefixes = {"": resolve_iri(module.iri or module.base, "#")} | module.prefixes
        self._iris: dict[str, str] = {}
        self._names: dict[str, str] = {}

    def resolve_name(self, name: str) -> str:
        """Return the IRI of the token `name`, and record the pair."""
        if (iri := self._iris.get(name)) is None:
            has_prefix = name[0] == "<" or (":" in name and name[0] != "'")
            reference = tokens.expand_iri(name if has_prefix else ":" + name, self._prefixes)
            iri = self._iris[name] = resolve_iri(self._module.base, reference)
            self._names.setdefault(iri, name)
        return iri

    def format_iri(self, iri: str) -> str:
        name = self._names.get(iri) or find_curie(iri, self._module.prefixes)
        return name or f"<{relativize_iri(iri, self._module.base)}>"

    def format_annotation(self, annotation: AxiomAnnotation) -> str:
        """Return the property and the value of `annotation`, separated by a space."""
        predicate, value = annotation
        if isinstance(value, Literal):
            datatype = value.datatype and self.format_iri(value.datatype)
            return f"{self.format_iri(predicate)} {quote_literal(value.text, datatype)}"
        return f"{self.format_iri(predicate)} {self.format_iri(value)}"
