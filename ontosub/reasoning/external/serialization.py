"""Serialize axioms in Functional syntax with generated IRIs.

Real IRIs can contain characters that a reasoner's parser rejects. The document has no imports to fetch.
"""

import re
from collections.abc import Sequence

from ontosub.ontology import Construct, Literal, Term
from ontosub.ontology.axioms import to_functional_syntax

IRI_PREFIX = "urn:ontosub:"
_BUILT_IN_IRI = re.compile(
    r"http://www\.w3\.org/(2002/07/owl|2001/XMLSchema|2000/01/rdf-schema|1999/02/22-rdf-syntax-ns)#"
    r"(Thing|Nothing|Literal|PlainLiteral|XMLLiteral|real|rational|(top|bottom)(Object|Data)Property|(?<=Schema#)\w+)"
)


class IriAnonymizer:
    """Maps each IRI to a generated one, numbered in order of appearance."""

    def __init__(self) -> None:
        self._generated_iris: dict[str, str] = {}
        self.iris: dict[str, str] = {}
        """The original IRI of each generated one."""

    def serialize_axioms(self, axioms: Sequence[Construct]) -> str:
        """Return an ontology document of `axioms`."""
        text = "\n".join(["Ontology(", *(to_functional_syntax(self._anonymize_term(axiom)) for axiom in axioms), ")"])
        # Anonymous individuals become named ones, which HermiT restricts less. Only keys distinguish the two.
        if any(axiom.kind == "HasKey" for axiom in axioms):
            anonymous = {
                f"<{name}>": f"_:a{index}" for index, (name, iri) in enumerate(self.iris.items()) if iri[:2] == "_:"
            }
            return re.sub(rf"<{IRI_PREFIX}\d+>", lambda match: anonymous.get(match[0], match[0]), text)
        return text

    def _anonymize_term(self, term: Term) -> Term:
        if isinstance(term, str):
            return self._anonymize_iri(term)
        if isinstance(term, Construct):
            return Construct(term.kind, tuple(map(self._anonymize_term, term.args)))
        if isinstance(term, Literal) and term.datatype:
            return Literal(term.text, datatype=self._anonymize_iri(term.datatype))
        return term

    def _anonymize_iri(self, iri: str) -> str:
        if iri not in self._generated_iris:
            self._generated_iris[iri] = iri if _BUILT_IN_IRI.fullmatch(iri) else f"{IRI_PREFIX}{len(self.iris)}"
            self.iris[self._generated_iris[iri]] = iri
        return self._generated_iris[iri]
