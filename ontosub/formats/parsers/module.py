"""The syntax-independent content of one document."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property

from ontosub.formats.parsers.document import DEFAULT_BASE
from ontosub.formats.parsers.vocabulary import OWL, RDF, RDFS, XSD
from ontosub.ontology import Annotation, Construct, Literal

IrisByKind = defaultdict[str, set[str]]
"""IRIs by their kind of entity, as Functional syntax names it: ``Class``, ``DataProperty`` and so on."""

MALFORMED_AXIOMS, SWRL_RULES = "axioms that are incomplete or not OWL 2", "SWRL rules"

_SUBJECT_OPERANDS = {"SubClassOf": slice(1), "EquivalentClasses": slice(None), "ClassAssertion": slice(1, 2)}
_STRING_DATATYPES = {XSD + "string", RDF + "langString", RDF + "PlainLiteral"}
_DATATYPES = {*_STRING_DATATYPES, RDFS + "Literal", RDF + "XMLLiteral", RDF + "HTML", OWL + "real", OWL + "rational"}
_match_tagged_text = re.compile(r"(.*)@((?:[A-Za-z]{2,3}(?:-\w+)*)?)", re.DOTALL).fullmatch


@dataclass(eq=False, repr=False)
class Module:
    """One ontology of an imports closure."""

    iri: str = ""
    version_iri: str = ""
    base: str = DEFAULT_BASE
    imports: list[str] = field(default_factory=list)
    prefixes: dict[str, str] = field(default_factory=dict)
    declared: IrisByKind = field(default_factory=lambda: defaultdict(set))
    axioms: list[Construct] = field(default_factory=list)
    annotations: list[Annotation] = field(default_factory=list)
    anonymous_individuals: set[str] = field(default_factory=set)
    """The node IDs that the parser found, each with the prefix ``_:``."""
    dropped_axioms: Counter[str] = field(default_factory=Counter)
    """The number of logical axioms that the model cannot represent, by a plural noun phrase."""
    warnings: list[str] = field(default_factory=list)
    parse_axioms: Callable[[IrisByKind], None] | None = None
    """In RDF and Manchester syntax, the meaning of a statement depends on declarations that may be imported.

    This callback receives the declarations of the whole imports closure, once, and fills in `axioms`.
    """

    @property
    def import_iris(self) -> set[str]:
        """The ontology IRI and the version IRI, without a trailing separator."""
        return {iri.rstrip("#/") for iri in (self.iri, self.version_iri) if iri}

    @cached_property
    def annotated_iris(self) -> set[str]:
        """The subjects of its annotations."""
        return {annotation.subject for annotation in self.annotations}

    @cached_property
    def described_iris(self) -> set[str]:
        """The IRIs that are the subject of an annotation or an axiom, and not only declared or referenced."""
        subjects = set(self.annotated_iris)
        for axiom in self.axioms:
            subjects.update(iri for iri in axiom.args[_SUBJECT_OPERANDS.get(axiom.kind, slice(0))] if type(iri) is str)
        return subjects

    def add_annotation(self, subject: str, predicate: str, value: str | Literal) -> None:
        """Add an annotation assertion, unless `value` is a blank node."""
        if isinstance(value, Literal):
            self.annotations.append(Annotation(subject, predicate, value.text, value.language))
        elif not value.startswith("_:"):
            self.annotations.append(Annotation(subject, predicate, value, "", True))

    def add_anonymous_individual(self, node_id: str) -> str:
        """Record and return `node_id`."""
        self.anonymous_individuals.add(node_id)
        return node_id


def merge_declarations(modules: Iterable[Module]) -> IrisByKind:
    """Return the IRIs that any of `modules` declares, by entity kind."""
    declared: IrisByKind = defaultdict(set)
    for module in modules:
        for kind, iris in module.declared.items():
            declared[kind] |= iris
    return declared


def make_literal(text: str, language: str = "", datatype: str = "") -> Literal:
    """Build a literal. A string has the same form whichever string `datatype` it is written with.

    >>> make_literal("saw@en-GB", datatype=RDF + "PlainLiteral")
    Literal(text='saw', language='en-gb', datatype='')
    """
    if datatype in _STRING_DATATYPES:
        if datatype == RDF + "PlainLiteral" and not language and (match := _match_tagged_text(text)):
            text, language = match.groups()
        datatype = ""
    return Literal(text, "" if datatype else normalize_language_tag(language), datatype)


def normalize_language_tag(tag: str) -> str:
    """Return `tag` in lower case, with hyphens in place of underscores."""
    return tag.lower().replace("_", "-")


def is_datatype(iri: str, declared: IrisByKind) -> bool:
    """Return whether `iri` is a built-in datatype, or is in `declared` as a datatype and not as a class."""
    return iri.startswith(XSD) or iri in _DATATYPES or (iri in declared["Datatype"] and iri not in declared["Class"])
