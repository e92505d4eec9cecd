"""The contributor and the date of an added axiom, as axiom annotations."""

import re
from typing import NamedTuple

from ontosub.formats.parsers.vocabulary import DCTERMS, XSD
from ontosub.formats.writers.escaping import collapse_lines
from ontosub.ontology import AddAxiom, Literal

CONTRIBUTOR, DATE = DCTERMS + "contributor", DCTERMS + "date"

_ORCID = re.compile(r"(?:(?:https?://)?(?:www\.)?orcid\.org/|orcid:\s*)?((?:[0-9]{4}-){3}[0-9]{3}[0-9X])/?", re.I)
_HTTP_URL = re.compile(r"https?://[\w.-]+(?:/[\w.~/-]*)?", re.ASCII)


class AxiomAnnotation(NamedTuple):
    """An annotation on an axiom. A `value` of type `str` is an IRI."""

    predicate: str
    value: str | Literal

    @property
    def text(self) -> str:
        """The lexical form of `value`, for syntaxes that have only strings."""
        return self.value.text if isinstance(self.value, Literal) else self.value


def build_provenance(addition: AddAxiom) -> list[AxiomAnnotation]:
    """Return the annotations for the contributor and the date of `addition`.

    >>> from ontosub.ontology import Edge
    >>> build_provenance(AddAxiom(Edge("a", "b").to_axiom(), "orcid:0000-0002-1825-0097"))[0].value
    'https://orcid.org/0000-0002-1825-0097'
    """
    annotations = []
    if contributor := collapse_lines(addition.contributor):
        if orcid := _ORCID.fullmatch(contributor):
            contributor = "https://orcid.org/" + orcid[1].upper()
        is_iri = _HTTP_URL.fullmatch(contributor)
        annotations.append(AxiomAnnotation(CONTRIBUTOR, contributor if is_iri else Literal(contributor)))
    if addition.date:
        annotations.append(AxiomAnnotation(DATE, Literal(addition.date.isoformat()[:10], datatype=XSD + "date")))
    return annotations
