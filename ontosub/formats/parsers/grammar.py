"""The operand sorts of each OWL 2 construct: https://www.w3.org/TR/owl2-syntax/

They validate what a parser builds, and give the entity kind of an undeclared IRI.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, pairwise

from ontosub.formats.parsers.module import IrisByKind
from ontosub.formats.parsers.vocabulary import OWL, RDFS
from ontosub.ontology import Construct, Literal, Term, build_construct
from ontosub.ontology.axioms import to_functional_syntax

CHARACTERISTICS = (
    "Functional",
    "InverseFunctional",
    "Reflexive",
    "Irreflexive",
    "Symmetric",
    "Asymmetric",
    "Transitive",
)
_ENTITY_KINDS_BY_SORT = {
    "C": "Class",
    "O": "ObjectProperty",
    "D": "DataProperty",
    "I": "NamedIndividual",
    "T": "Datatype",
}
ENTITY_KINDS = (*_ENTITY_KINDS_BY_SORT.values(), "AnnotationProperty")

# The operands' sorts: those above, or N a number, L a literal, F a facet, P a property or chain, K a list of keys.
# The last may be optional (?) or repeat (+).
_EXPRESSION_SHAPES = {
    "C": {
        "ObjectIntersectionOf": "C+",
        "ObjectUnionOf": "C+",
        "ObjectComplementOf": "C",
        "ObjectOneOf": "I+",
        "ObjectSomeValuesFrom": "OC",
        "ObjectAllValuesFrom": "OC",
        "ObjectHasValue": "OI",
        "ObjectHasSelf": "O",
        "DataSomeValuesFrom": "DT",
        "DataAllValuesFrom": "DT",
        "DataHasValue": "DL",
        **{f"Object{bound}Cardinality": "NOC?" for bound in ("Min", "Max", "Exact")},
        **{f"Data{bound}Cardinality": "NDT?" for bound in ("Min", "Max", "Exact")},
    },
    "T": {
        "DataIntersectionOf": "T+",
        "DataUnionOf": "T+",
        "DataComplementOf": "T",
        "DataOneOf": "L+",
        "DatatypeRestriction": "TF+",
    },
    "O": {"ObjectInverseOf": "O"},
    "P": {"ObjectInverseOf": "O", "ObjectPropertyChain": "OO+"},
    "K": {"": "F*"},
}
AXIOM_SHAPES = {
    "SubClassOf": "CC",
    "EquivalentClasses": "C+",
    "DisjointClasses": "C+",
    "DisjointUnion": "CC+",
    "SubObjectPropertyOf": "PO",
    "EquivalentObjectProperties": "O+",
    "DisjointObjectProperties": "O+",
    "InverseObjectProperties": "OO",
    "ObjectPropertyDomain": "OC",
    "ObjectPropertyRange": "OC",
    **{f"{name}ObjectProperty": "O" for name in CHARACTERISTICS},
    "SubDataPropertyOf": "DD",
    "EquivalentDataProperties": "D+",
    "DisjointDataProperties": "D+",
    "DataPropertyDomain": "DC",
    "DataPropertyRange": "DT",
    "FunctionalDataProperty": "D",
    "DatatypeDefinition": "TT",
    "HasKey": "CKK",
    "SameIndividual": "I+",
    "DifferentIndividuals": "I+",
    "ClassAssertion": "CI",
    "ObjectPropertyAssertion": "OII",
    "NegativeObjectPropertyAssertion": "OII",
    "DataPropertyAssertion": "DIL",
    "NegativeDataPropertyAssertion": "DIL",
}
_SHAPES = AXIOM_SHAPES | {kind: shape for shapes in _EXPRESSION_SHAPES.values() for kind, shape in shapes.items()}
_JUNCTIONS = {"ObjectIntersectionOf", "ObjectUnionOf", "DataIntersectionOf", "DataUnionOf"}
_TOP_ENTITIES = (OWL + "Thing", RDFS + "Literal")


class MalformedError(ValueError):
    """The operands of a construct have the wrong number or sorts."""


def make_expression(kind: str, *operands: Term) -> Term:
    """Build a validated expression of `kind` from `operands`, in a normal form that all syntaxes share.

    >>> make_expression("ObjectUnionOf", "a", "a")
    'a'
    >>> make_expression("ObjectMinCardinality", 1, "r", OWL + "Thing").args
    (1, 'r')
    """
    if kind in _JUNCTIONS and len(operands := tuple(dict.fromkeys(operands))) == 1:
        return operands[0]
    if kind.endswith("Cardinality") and len(operands) == 3 and operands[2] in _TOP_ENTITIES:
        operands = operands[:2]
    return make_construct(kind, *operands)


def make_construct(kind: str, *operands: Term) -> Construct:
    """Build a construct of `kind` with canonically ordered `operands`, or raise `MalformedError`."""
    if not all(map(_matches_sort, _get_operand_sorts(kind, len(operands)), operands, strict=True)):
        raise MalformedError(kind)
    if kind == "DatatypeRestriction":
        facets = list(zip(operands[1::2], operands[2::2], strict=False))
        if len(operands) % 2 == 0 or not all(type(key) is str and type(value) is Literal for key, value in facets):
            raise MalformedError(kind)
        operands = (operands[0], *chain.from_iterable(sorted(facets, key=repr)))
    elif kind == "DisjointUnion":
        operands = (operands[0], *sorted(operands[1:], key=to_functional_syntax))
    elif kind == "":
        operands = tuple(sorted(operands, key=to_functional_syntax))
    return build_construct(kind, *operands)


def parse_cardinality(text: str) -> int:
    """Parse `text` as a non-negative integer, or raise `MalformedError`."""
    digits = text.strip().removeprefix("+")
    if not digits.isdecimal() or len(digits) > 18:
        raise MalformedError(text)
    return int(digits)


@lru_cache(maxsize=1024)
def _get_operand_sorts(kind: str, arity: int) -> str:
    """Return the sort of each of the `arity` operands of `kind`, or raise `MalformedError` if `arity` is invalid."""
    if kind not in _SHAPES or not re.fullmatch(re.sub("[A-Z]", ".", _SHAPES[kind]), "." * arity):
        raise MalformedError(kind)
    sorts = _SHAPES[kind].rstrip("?+*")
    return sorts.ljust(arity, sorts[-1])[:arity]


def _matches_sort(sort: str, operand: Term) -> bool:
    if isinstance(operand, str):
        return sort not in "NLK"
    if isinstance(operand, Construct):
        return operand.kind in _EXPRESSION_SHAPES.get("O" if sort == "F" else sort, ())
    return sort in ("LF" if isinstance(operand, Literal) else "N")


def normalize_axioms(axioms: Iterable[Construct]) -> Iterator[Construct]:
    """Split the n-ary equivalences in `axioms` into pairs, as RDF does, and drop n-ary axioms with one operand."""
    for axiom in axioms:
        if len(axiom.args) != 2 and axiom.kind.startswith(("Equivalent", "Same")):
            yield from (Construct(axiom.kind, pair) for pair in pairwise(axiom.args))
        elif len(axiom.args) > 1 or _SHAPES[axiom.kind][-1] != "+":
            yield axiom


def collect_signature(constructs: Iterable[Construct], signature: IrisByKind) -> None:
    """Add each IRI in `constructs` to `signature`, under the entity kind that its operand position implies."""
    iris_by_sort = {sort: signature[kind] for sort, kind in _ENTITY_KINDS_BY_SORT.items()}
    iris_by_sort |= {"P": signature["ObjectProperty"], "F": set()}
    classes = signature["Class"]
    while constructs:
        nested_constructs = []
        for construct in constructs:
            if construct.kind == "SubClassOf" and type(construct.args[0]) is type(construct.args[1]) is str:
                classes.update(construct.args)  # type: ignore[arg-type]
                continue
            sorts = _get_operand_sorts(construct.kind, len(construct.args))
            for sort, operand in zip(sorts, construct.args, strict=True):
                if type(operand) is str:
                    iris_by_sort[sort].add(operand)
                elif type(operand) is Construct:
                    nested_constructs.append(operand)
        constructs = nested_constructs
