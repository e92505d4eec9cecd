"""Axioms and class expressions, shaped as in the OWL 2 structural specification.

One generic node serves them all, named as in Functional syntax, so that parsers, the reasoner
and the projection share a vocabulary that is already documented: https://www.w3.org/TR/owl2-syntax/
"""

from collections.abc import Iterator

from msgspec import Struct


class Literal(Struct, frozen=True, array_like=True, gc=False, tag="L"):
    """A data value. A plain string has neither language nor datatype."""

    text: str
    language: str = ""
    datatype: str = ""


class Construct(Struct, frozen=True, array_like=True, gc=False, tag="C"):
    """An axiom or an expression, such as ``SubClassOf`` or ``ObjectSomeValuesFrom``."""

    kind: str
    args: tuple[Term, ...]


Term = str | int | Literal | Construct
"""An IRI, a cardinality, a data value or a nested expression."""

_COMMUTATIVE_KINDS = {
    "ObjectIntersectionOf",
    "ObjectUnionOf",
    "ObjectOneOf",
    "DataIntersectionOf",
    "DataUnionOf",
    "DataOneOf",
    "EquivalentClasses",
    "DisjointClasses",
    "EquivalentObjectProperties",
    "DisjointObjectProperties",
    "InverseObjectProperties",
    "EquivalentDataProperties",
    "DisjointDataProperties",
    "SameIndividual",
    "DifferentIndividuals",
}


def build_construct(kind: str, *args: Term) -> Construct:
    """Build a canonical construct: `args` are sorted if `kind` is commutative.

    >>> build_construct("DisjointClasses", "b", "a") == build_construct("DisjointClasses", "a", "b")
    True
    """
    return Construct(kind, tuple(sorted(args, key=to_functional_syntax)) if kind in _COMMUTATIVE_KINDS else args)


def to_functional_syntax(term: Term) -> str:
    """Serialize `term` in Functional syntax, with full IRIs.

    >>> to_functional_syntax(build_construct("SubClassOf", "a", build_construct("ObjectSomeValuesFrom", "r", "b")))
    'SubClassOf(<a> ObjectSomeValuesFrom(<r> <b>))'
    """
    if isinstance(term, str):
        return f"<{term}>"
    if isinstance(term, Construct):
        return f"{term.kind}({' '.join(map(to_functional_syntax, term.args))})"
    if isinstance(term, Literal):
        quoted_text = '"' + term.text.replace("\\", "\\\\").replace('"', '\\"') + '"'
        if term.language:
            return f"{quoted_text}@{term.language}"
        return f"{quoted_text}^^<{term.datatype}>" if term.datatype else quoted_text
    return str(term)


def iter_signature(term: Term) -> Iterator[str]:
    """Yield every IRI that occurs in `term`."""
    if isinstance(term, str):
        yield term
    elif isinstance(term, Construct):
        for arg in term.args:
            yield from iter_signature(arg)


def iter_conjuncts(term: Term) -> Iterator[Term]:
    """Yield the operands of `term` if it is an intersection, flattening nested ones, or else `term` itself."""
    if isinstance(term, Construct) and term.kind == "ObjectIntersectionOf":
        for arg in term.args:
            yield from iter_conjuncts(arg)
    else:
        yield term
