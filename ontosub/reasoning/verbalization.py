"""English sentences for clashes, with labels in place of IRIs and class expressions as in Manchester syntax."""

import re
from collections.abc import Mapping, Sequence

from ontosub.ontology import Construct, Literal, Ontology, Term
from ontosub.reasoning.status import Status
from ontosub.reasoning.violation import Violation

_TEMPLATES = {
    "SubClassOf": "{0} is a subclass of {1}",
    "ClassAssertion": "{1} is an instance of {0}",
    "EquivalentClasses": "{all} are equivalent",
    "DisjointClasses": "{all} are disjoint",
    "DisjointUnion": "{0} is the disjoint union of {rest}",
    "SameIndividual": "{all} are the same individual",
    "DifferentIndividuals": "{all} are different individuals",
    "PropertyAssertion": "{1} {0} {2}",
    "NegativePropertyAssertion": "it is false that {1} {0} {2}",
    "SubPropertyOf": "{0} implies {1}",
    "EquivalentProperties": "{all} are equivalent",
    "DisjointProperties": "{all} are disjoint",
    "InverseProperties": "{all} are inverses",
    "PropertyDomain": "the domain of {0} is {1}",
    "PropertyRange": "the range of {0} is {1}",
    "DatatypeDefinition": "{0} is defined as {1}",
    "HasKey": "each {0} is identified by {rest}",
    "SomeValuesFrom": "({0} some {1})",
    "AllValuesFrom": "({0} only {1})",
    "HasValue": "({0} value {1})",
    "HasSelf": "({0} itself)",
    "MinCardinality": "({1} at least {0}{filler})",
    "MaxCardinality": "({1} at most {0}{filler})",
    "ExactCardinality": "({1} exactly {0}{filler})",
    "ComplementOf": "(not {0})",
    "InverseOf": "the inverse of {0}",
}
"""By the kind of construct, without "Object" or "Data"."""
_SEPARATORS = {"IntersectionOf": " and ", "UnionOf": " or ", "OneOf": " or ", "PropertyChain": " then "}


def format_clash(
    ontology: Ontology,
    violation: Violation,
    edge_count: int,
    justification: Sequence[Construct],
    notes: Mapping[Construct, str],
) -> str:
    """State that `edge_count` edges cause `violation`, and list `justification`, each axiom with its note if any."""
    labels = [_format_term(ontology, iri) for iri in violation.iris]
    subject = "This edge would" if edge_count == 1 else f"Together, these {edge_count} edges would"
    if violation.status == Status.ENTAILED:
        consequence = "This edge already follows"
    elif violation.status == Status.CYCLE:
        consequence = f"{subject} close a cycle, making {_join_clauses(labels)} equivalent"
    elif labels and not violation.is_individual:
        consequence = f"{subject} make {labels[0]} unsatisfiable"
    else:
        consequence = f"{subject} make the ontology inconsistent"
    clauses = [
        _format_axiom(ontology, axiom) + (f" ({notes[axiom]})" if axiom in notes else "") for axiom in justification
    ]
    return f"{consequence}: {_join_clauses(clauses)}." if clauses else f"{consequence}."


def _format_axiom(ontology: Ontology, axiom: Construct) -> str:
    if axiom.kind == "SubClassOf" and isinstance(axiom.args[1], Construct):
        return "every {} is {}".format(*(_format_term(ontology, operand) for operand in axiom.args))
    return _format_term(ontology, axiom)


def _format_term(ontology: Ontology, term: Term) -> str:
    if isinstance(term, str):
        return _format_name(ontology, term)
    if not isinstance(term, Construct):
        return f'"{term.text}"' if isinstance(term, Literal) else str(term)
    kind = re.sub("Object|Data(?!type)", "", term.kind)
    operands = [text for operand in term.args if (text := _format_term(ontology, operand))]
    if kind in _SEPARATORS:
        return f"({_SEPARATORS[kind].join(operands)})"
    if kind in _TEMPLATES:
        filler = "".join(f" {operand}" for operand in operands[2:])
        conjunction, rest = _join_clauses(operands), _join_clauses(operands[1:])
        return _TEMPLATES[kind].format(*operands, all=conjunction, rest=rest, filler=filler)
    if kind == "DatatypeRestriction":
        return f"{operands[0]}[{' '.join(operands[1:])}]".replace("“", "").replace("”", "")
    if kind.endswith("Property"):
        return f"{operands[0]} is {kind.removesuffix('Property').replace('Inverse', 'inverse ').lower()}"
    return " ".join(operands)


def _format_name(ontology: Ontology, iri: str) -> str:
    if iri.startswith("_:"):
        return "an unnamed individual"
    label = entity.label if (entity := ontology.get_entity(iri)) else ontology.properties.get(iri)
    return f"“{label or re.split('[#/]', iri)[-1] or iri}”"


def _join_clauses(clauses: Sequence[str]) -> str:
    return " and ".join(clauses) if len(clauses) < 3 else f"{', '.join(clauses[:-1])}, and {clauses[-1]}"
