"""Map blank nodes to class expressions and data ranges."""

from collections.abc import Callable

from ontosub.formats.parsers.errors import MAX_NESTING, ReadError, make_nesting_error
from ontosub.formats.parsers.grammar import MalformedError, make_construct, make_expression, parse_cardinality
from ontosub.formats.parsers.module import MALFORMED_AXIOMS, IrisByKind, Module, is_datatype
from ontosub.formats.parsers.vocabulary import OWL, RDF, XSD
from ontosub.ontology import Construct, Literal, Term

Node = str | Literal
"""An IRI, a blank node, which starts with ``_:``, or a literal."""
Triples = dict[str, list[tuple[str, Node]]]
"""The subjects and objects of each predicate."""

_ON_PROPERTY, _ON_DATATYPE, _INVERSE = OWL + "onProperty", OWL + "onDatatype", OWL + "inverseOf"
_FIRST, _REST = RDF + "first", RDF + "rest"
BOOLEAN_CONNECTIVES = {
    OWL + kind_suffix: kind_suffix[0].upper() + kind_suffix[1:]
    for kind_suffix in ("intersectionOf", "unionOf", "complementOf", "oneOf")
}
BOOLEAN_CONNECTIVES[OWL + "datatypeComplementOf"] = "ComplementOf"
_RESTRICTIONS = {
    OWL + "someValuesFrom": "SomeValuesFrom",
    OWL + "allValuesFrom": "AllValuesFrom",
    OWL + "hasValue": "HasValue",
    OWL + "hasSelf": "HasSelf",
    OWL + "cardinality": "ExactCardinality",
    OWL + "qualifiedCardinality": "ExactCardinality",
    OWL + "minCardinality": "MinCardinality",
    OWL + "minQualifiedCardinality": "MinCardinality",
    OWL + "maxCardinality": "MaxCardinality",
    OWL + "maxQualifiedCardinality": "MaxCardinality",
}
_EXPRESSION_PREDICATES = {_ON_PROPERTY, _ON_DATATYPE, _INVERSE, _FIRST, _REST, *BOOLEAN_CONNECTIVES, *_RESTRICTIONS} | {
    OWL + kind_suffix for kind_suffix in ("onClass", "onDataRange", "withRestrictions")
}


class ExpressionMapper:
    """Maps the expressions of one graph. An incomplete one raises `MalformedError`."""

    def __init__(self, triples: Triples, declared: IrisByKind, module: Module) -> None:
        self.declared, self.module = declared, module
        self.descriptions: dict[Node, dict[str, Node]] = {}
        for predicate, pairs in triples.items():
            if predicate in _EXPRESSION_PREDICATES or predicate.startswith((XSD, RDF + "langRange")):
                for subject, value in pairs:
                    description = self.descriptions.setdefault(subject, {})
                    if description.get(predicate, value) != value and predicate != _INVERSE:
                        module.dropped_axioms[MALFORMED_AXIOMS] += 1
                    description[predicate] = value
        # Shared blank nodes can encode an expression that is exponential in the size of the graph.
        self.remaining_steps = 100_000 + 10 * sum(map(len, triples.values()))

    def map_term(self, node: Node, depth: int = 0) -> Term:
        """Return the expression of `node` if it is a blank node, or else `node` itself."""
        return self.map_expression(node, depth) if isinstance(node, str) and node.startswith("_:") else node

    def map_individual(self, node: Node) -> Term:
        """Return `node`, which is an anonymous individual if it is a blank node."""
        return self.module.add_anonymous_individual(node) if isinstance(node, str) and node[:2] == "_:" else node

    def map_expression(self, node: str, depth: int = 0) -> Term:
        """Return the expression that the triples of `node` describe, even if `node` is an IRI."""
        if depth >= MAX_NESTING:
            raise make_nesting_error()
        description = self._get_description(node)

        def map_operand(operand: Node) -> Term:
            return self.map_term(operand, depth + 1)

        if _ON_PROPERTY in description:
            return self._map_restriction(description, map_operand)
        if _ON_DATATYPE in description:
            facets = map(self._get_description, self.get_list_members(description.get(OWL + "withRestrictions", "")))
            facet_terms = [term for facet in facets for pair in facet.items() for term in pair]
            return make_expression("DatatypeRestriction", map_operand(description[_ON_DATATYPE]), *facet_terms)
        for predicate, kind_suffix in BOOLEAN_CONNECTIVES.items():
            if predicate in description:
                value = description[predicate]
                nodes = [value] if kind_suffix == "ComplementOf" else self.get_list_members(value)
                operands = list(map(self.map_individual if kind_suffix == "OneOf" else map_operand, nodes))
                sort = "Data" if any(map(self.is_data_range, operands)) else "Object"
                return make_expression(sort + kind_suffix, *operands)
        if _INVERSE in description and node.startswith("_:"):
            return make_construct("ObjectInverseOf", map_operand(description[_INVERSE]))
        raise MalformedError(node)

    def get_list_members(self, cell: Node) -> list[Node]:
        """Return the members of the RDF list that starts at `cell`."""
        members, visited = [], set()
        while cell != RDF + "nil":
            description = self._get_description(cell)
            if cell in visited or _FIRST not in description or _REST not in description:
                raise MalformedError(cell)
            visited.add(cell)
            members.append(description[_FIRST])
            cell = description[_REST]
        return members

    def is_data_range(self, term: Term) -> bool:
        """Return whether `term` is a literal or a data range."""
        if isinstance(term, Construct):
            return term.kind.startswith("Data") and not term.kind.endswith(("From", "Value", "Cardinality"))
        return is_datatype(term, self.declared) if isinstance(term, str) else True

    def _get_description(self, node: Node) -> dict[str, Node]:
        self.remaining_steps -= 1
        if self.remaining_steps < 0:
            raise ReadError("its nested expressions expand past the limit of ten times the size of the file")
        return self.descriptions.get(node, {})

    def _map_restriction(self, description: dict[str, Node], map_operand: Callable[[Node], Term]) -> Term:
        predicates = [predicate for predicate in _RESTRICTIONS if predicate in description]
        if not predicates:
            raise MalformedError(description)
        predicate = predicates[0]
        if len(predicates) > 1:
            self.module.dropped_axioms[MALFORMED_AXIOMS] += 1
        kind_suffix, value = _RESTRICTIONS[predicate], description[predicate]
        property_term = map_operand(description[_ON_PROPERTY])
        if kind_suffix == "HasSelf":
            return make_expression("ObjectHasSelf", property_term)
        cardinalities: list[int] = []
        fillers = [value]
        if kind_suffix.endswith("Cardinality"):
            cardinalities = [parse_cardinality(value.text if isinstance(value, Literal) else "")]
            fillers = [description[key] for key in (OWL + "onClass", OWL + "onDataRange") if key in description]
        terms = list(map(self.map_individual if kind_suffix == "HasValue" else map_operand, fillers))
        is_object = property_term in self.declared["ObjectProperty"]
        is_data = not is_object and property_term in self.declared["DataProperty"]
        sort = "Data" if is_data or any(map(self.is_data_range, terms)) else "Object"
        return make_expression(sort + kind_suffix, *cardinalities, property_term, *terms)
