"""Parse the expressions of Manchester syntax: https://www.w3.org/TR/owl2-manchester-syntax/"""

import re
from collections import defaultdict
from collections.abc import Callable
from sys import intern

from ontosub.formats.parsers.errors import MAX_NESTING, ReadError, make_nesting_error, quote_text
from ontosub.formats.parsers.grammar import make_construct, make_expression, parse_cardinality
from ontosub.formats.parsers.iris import resolve_iri
from ontosub.formats.parsers.module import IrisByKind, Module, is_datatype, make_literal
from ontosub.formats.parsers.owl.keywords import normalize_keywords
from ontosub.formats.parsers.tokens import MANCHESTER_TOKEN, expand_iri, parse_string
from ontosub.formats.parsers.vocabulary import OWL, RDF, XSD
from ontosub.ontology import Literal, Term

_QUANTIFIERS = {"some": "SomeValuesFrom", "only": "AllValuesFrom"}
_CARDINALITY_KEYWORDS = {"min": "MinCardinality", "max": "MaxCardinality", "exactly": "ExactCardinality"}
_RESTRICTION_KEYWORDS = {*_QUANTIFIERS, *_CARDINALITY_KEYWORDS, "value", "Self", "onlysome"}
END_OF_INPUT = "it ends inside a statement"
_FACETS = {"<": "maxExclusive", "<=": "maxInclusive", ">": "minExclusive", ">=": "minInclusive"}
_UNPREFIXED_DATATYPES = {"integer", "decimal", "float", "string", "int", "double", "boolean", "dateTime"}
_match_unquoted_literal = re.compile(
    r"(?P<boolean>(?i:true|false))|(?P<integer>[+-]?\d+)|(?P<decimal>[+-]?\d*\.\d+)"
    r"|(?P<float>[+-]?(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][+-]?\d+)?)[fF]|(?P<double>[+-]?\d*\.?\d+[eE][+-]?\d+)"
).fullmatch


class ExpressionParser:
    """A recursive descent parser over the tokens of one file."""

    def __init__(self, text: str, module: Module) -> None:
        self.tokens = [*MANCHESTER_TOKEN.findall(text), "", ""]
        self.keywords = normalize_keywords(self.tokens)
        self.index = 0
        self.module = module
        self.declared: IrisByKind = defaultdict(set)

    @property
    def lookahead(self) -> str:
        """The next token, with keywords in standard case. It is empty at the end of the input."""
        return self.keywords[self.index]

    def consume_token(self) -> str:
        """Consume the next token, and return it as written."""
        token = self.tokens[self.index]
        if not token:
            raise ReadError(END_OF_INPUT)
        self.index += 1
        return token

    def consume_keyword(self) -> str:
        """Consume the next token, and return it in its standard case if it is a keyword."""
        self.consume_token()
        return self.keywords[self.index - 1]

    def accept_token(self, *tokens: str) -> bool:
        """Consume the next token if it is one of `tokens`, and return whether it was."""
        return self.lookahead in tokens and bool(self.consume_token())

    def expect_token(self, token: str) -> None:
        """Consume the next token, and raise `ReadError` unless it is `token`."""
        if (actual := self.consume_token()) != token:
            raise ReadError(f"expected {token!r}, but found {quote_text(actual)}")

    def parse_list[T](self, parse_item: Callable[[], T], *separators: str) -> list[T]:
        """Call `parse_item` for each of one or more items, delimited by any of `separators`."""
        items = [parse_item()]
        while self.accept_token(*separators):
            items.append(parse_item())
        return items

    def expand_token(self, token: str) -> str:
        """Expand `token` to an IRI. A name without a prefix has the default prefix."""
        if token.endswith(":") or not re.match(r"<.*>|[\w:%]|'.+'", token):
            raise ReadError(f"expected a name, but found {quote_text(token)}")
        if token.startswith(("_:", "<_:")):
            return self.module.add_anonymous_individual(token.strip("<>"))
        if token[0] == "<":
            return intern(resolve_iri(self.module.base, token[1:-1]))
        if token in ("Thing", "Nothing"):
            return OWL + token
        if token[0] == "'" or ":" not in token:
            token = ":" + token
        if token[0] == ":" and "" not in self.module.prefixes:
            return resolve_iri(self.module.iri or self.module.base, "#" + token[1:])
        return intern(expand_iri(token, self.module.prefixes))

    def parse_iri(self) -> str:
        """Parse an entity name."""
        iri = self.expand_token(token := self.consume_token())
        if token[0] == "'" and not any(iri in iris for iris in self.declared.values()):
            raise ReadError(f"no frame declares the name {token[:60]}. Use the term's IRI in place of its label.")
        return iri

    def parse_datatype(self) -> str:
        """Parse a datatype name. ``string`` means ``xsd:string``, unless the file declares that datatype."""
        token, iri = self.tokens[self.index], self.parse_iri()
        return XSD + token if token in _UNPREFIXED_DATATYPES and iri not in self.declared["Datatype"] else iri

    def parse_property_value(self, property_term: Term) -> str | Literal:
        """Parse a value of `property_term`. The name of an individual may look like a number."""
        is_individual = property_term in self.declared["ObjectProperty"] and self.lookahead[:1] != '"'
        return self.parse_iri() if is_individual else self.parse_value()

    def parse_value(self) -> str | Literal:
        """Parse a literal or an entity name."""
        if self.lookahead.startswith('"'):
            text = parse_string(self.consume_token())
            return make_literal(text.text, datatype=self.parse_datatype()) if self.accept_token("^^") else text
        if match := _match_unquoted_literal(self.lookahead):
            token = self.consume_token()
            return Literal(token.lower() if match["boolean"] else token.rstrip("fF"), "", f"{XSD}{match.lastgroup}")
        return self.parse_iri()

    def parse_property(self) -> Term:
        """Parse a property or an inverse property."""
        if not self.accept_token("inverse", "inv"):
            return self.parse_iri()
        is_parenthesized = self.accept_token("(")
        inverse = make_construct("ObjectInverseOf", self.parse_iri())
        if is_parenthesized:
            self.expect_token(")")
        return inverse

    def parse_description(self, sort: str = "Object", depth: int = 0) -> Term:
        """Parse a class expression, or a data range if `sort` is ``Data``, at nesting level `depth`."""
        disjuncts = [self._parse_conjunction(sort, depth)]
        while self.accept_token("or"):
            disjuncts.append(self._parse_conjunction(sort, depth))
        return make_expression(sort + "UnionOf", *disjuncts)

    def _parse_conjunction(self, sort: str, depth: int) -> Term:
        operands = [self._parse_primary(sort, depth)]
        while self.accept_token("and", "that"):
            operands.append(self._parse_primary(sort, depth))
        return make_expression(sort + "IntersectionOf", *operands)

    def _parse_primary(self, sort: str, depth: int) -> Term:
        if depth >= MAX_NESTING:
            raise make_nesting_error()
        if self.accept_token("not"):
            return make_expression(sort + "ComplementOf", self._parse_primary(sort, depth + 1))
        if self.accept_token("("):
            expression = self.parse_description(sort, depth + 1)
            self.expect_token(")")
            return expression
        if self.accept_token("{"):
            members = self.parse_list(self.parse_value if sort == "Data" else self.parse_iri, ",")
            self.expect_token("}")
            return make_expression(sort + "OneOf", *members)
        if self.lookahead in ("inverse", "inv") or self.keywords[self.index + 1] in _RESTRICTION_KEYWORDS:
            return self._parse_restriction(self.parse_property(), depth + 1)
        name = self.parse_datatype() if sort == "Data" else self.parse_iri()
        if not self.accept_token("["):
            return name
        facets = self.parse_list(self._parse_facet, ",")
        self.expect_token("]")
        return make_expression("DatatypeRestriction", name, *(term for facet in facets for term in facet))

    def _parse_facet(self) -> tuple[str, Term]:
        token = self.consume_keyword()
        facet = RDF + token if token == "langRange" else XSD + _FACETS.get(token, token.removeprefix("xsd:"))
        return facet, self.parse_value()

    def _parse_restriction(self, property_term: Term, depth: int) -> Term:
        keyword = self.consume_keyword()
        if keyword == "onlysome":
            return self._parse_closure_restriction(property_term, depth)
        if keyword == "Self" or (keyword == "some" and self.accept_token("Self")):
            return make_expression("ObjectHasSelf", property_term)
        if keyword == "value":
            value = self.parse_property_value(property_term)
            kind = "DataHasValue" if isinstance(value, Literal) else "ObjectHasValue"
            return make_expression(kind, property_term, value)
        cardinalities = [parse_cardinality(self.consume_token())] if keyword in _CARDINALITY_KEYWORDS else []
        sort = "Data" if self._is_data_restriction(property_term) else "Object"
        is_at_end = self.lookahead in ("", ",", ")", "]", "and", "that", "or") or self.lookahead.endswith(":")
        has_filler = not cardinalities or not is_at_end
        fillers = [self._parse_primary(sort, depth)] if has_filler else []
        kind = sort + (_CARDINALITY_KEYWORDS | _QUANTIFIERS).get(keyword, keyword)
        return make_expression(kind, *cardinalities, property_term, *fillers)

    def _parse_closure_restriction(self, property_term: Term, depth: int) -> Term:
        """Expand OWLAPI's ``r onlysome [A, B]`` to ``r some A and r some B and r only (A or B)``."""
        if self.accept_token("["):
            fillers = self.parse_list(lambda: self.parse_description("Object", depth), ",")
            self.expect_token("]")
        else:
            fillers = [self.parse_description("Object", depth)]
        universal = make_expression("ObjectAllValuesFrom", property_term, make_expression("ObjectUnionOf", *fillers))
        existentials = (make_expression("ObjectSomeValuesFrom", property_term, filler) for filler in fillers)
        return make_expression("ObjectIntersectionOf", universal, *existentials)

    def _is_data_restriction(self, property_term: Term) -> bool:
        if property_term in self.declared["ObjectProperty"] or property_term in self.declared["DataProperty"]:
            return property_term not in self.declared["ObjectProperty"]
        # The property is undeclared, as with a missing import, so the filler determines its kind.
        filler = next((t for t in self.tokens[self.index : self.index + 9] if t not in ("(", "{", "not")), "")
        if filler.startswith('"') or _match_unquoted_literal(filler):
            return True
        if not re.fullmatch(r"<.+>|\w*:?\w+", filler) or self.expand_token(filler) in self.declared["Class"]:
            return False
        return filler in _UNPREFIXED_DATATYPES or is_datatype(self.expand_token(filler), self.declared)
