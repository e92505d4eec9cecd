"""Intersection and containment of data ranges: https://www.w3.org/TR/owl2-syntax/#Datatype_Maps"""

from decimal import Decimal, InvalidOperation
from math import ceil, floor
from typing import NamedTuple

from ontosub.ontology import Construct, Literal, Term

_XSD = "http://www.w3.org/2001/XMLSchema#"
_INFINITY = Decimal("Infinity")

Bound = tuple[Decimal, int]
"""A number, and 1 for an exclusive lower bound, -1 for an exclusive upper bound or 0 for an inclusive one."""


class ValueSet(NamedTuple):
    """A set of data values. Different value spaces are disjoint."""

    value_space: str
    low: Bound = (-_INFINITY, 0)
    high: Bound = (_INFINITY, 0)
    is_integral: bool = False
    text: str | None = None
    """The only value of a non-numeric singleton."""
    is_exact: bool = True
    """False if this set is only a superset of the data range."""

    def intersects(self, other: ValueSet) -> bool:
        """Return whether this set and `other` can share a value."""
        if self.value_space != other.value_space or (None not in (self.text, other.text) and self.text != other.text):
            return False
        is_integral = self.is_integral or other.is_integral
        low, high = _round_bounds(max(self.low, other.low), min(self.high, other.high), is_integral)
        return low <= high

    def is_subset(self, other: ValueSet) -> bool:
        """Return whether this set is certainly a subset of `other`."""
        low, high = _round_bounds(self.low, self.high, self.is_integral)
        is_compatible = (
            self.value_space == other.value_space
            and other.text in (None, self.text)
            and self.is_integral >= other.is_integral
        )
        return other.is_exact and is_compatible and other.low <= low and high <= other.high


def _build_integer_range(low: Decimal | int = -_INFINITY, high: Decimal | int = _INFINITY) -> ValueSet:
    return ValueSet("decimal", (Decimal(low), 0), (Decimal(high), 0), is_integral=True)


_DATATYPES = {
    **{name: ValueSet(name) for name in ("string", "boolean", "decimal", "float", "double", "dateTime", "anyURI")},
    **dict.fromkeys(("normalizedString", "token", "language", "Name", "NCName"), ValueSet("string", is_exact=False)),
    **{
        name: _build_integer_range(-(2**bits), 2**bits - 1)
        for name, bits in (("byte", 7), ("short", 15), ("int", 31), ("long", 63))
    },
    "dateTimeStamp": ValueSet("dateTime", is_exact=False),
    "integer": _build_integer_range(),
    "nonNegativeInteger": _build_integer_range(low=0),
    "positiveInteger": _build_integer_range(low=1),
    "nonPositiveInteger": _build_integer_range(high=0),
    "negativeInteger": _build_integer_range(high=-1),
}
_LOWER_FACETS = {_XSD + "minInclusive": 0, _XSD + "minExclusive": 1}
_UPPER_FACETS = {_XSD + "maxInclusive": 0, _XSD + "maxExclusive": -1}


def parse_value_set(term: Term) -> ValueSet | None:
    """Return the values of `term`, a datatype, a datatype restriction or a literal, or None if it is unsupported.

    >>> parse_value_set(Literal("7", datatype=_XSD + "int")).is_subset(parse_value_set(_XSD + "positiveInteger"))
    True
    """
    if isinstance(term, Literal):
        return _parse_literal(term)
    if isinstance(term, str):
        return _DATATYPES.get(term.removeprefix(_XSD)) if term.startswith(_XSD) else None
    if not isinstance(term, Construct) or term.kind != "DatatypeRestriction":
        return None
    if not (value_set := parse_value_set(term.args[0])):
        return None
    for facet, limit in zip(term.args[1::2], term.args[2::2], strict=False):
        bound = parse_value_set(limit)
        number = (
            bound.low[0] if bound and bound.value_space == value_set.value_space and bound.low == bound.high else None
        )
        if number is not None and facet in _LOWER_FACETS:
            value_set = value_set._replace(low=max(value_set.low, (number, _LOWER_FACETS[facet])))
        elif number is not None and facet in _UPPER_FACETS:
            value_set = value_set._replace(high=min(value_set.high, (number, _UPPER_FACETS[facet])))
        else:
            value_set = value_set._replace(is_exact=False)
    return value_set


def _parse_literal(literal: Literal) -> ValueSet | None:
    if literal.language:
        return ValueSet("tagged string", text=f"{literal.text}@{literal.language.lower()}")
    datatype = parse_value_set(literal.datatype or _XSD + "string")
    if datatype is None:
        return None
    if datatype.value_space in ("string", "anyURI") and datatype.is_exact:
        return datatype._replace(text=literal.text)
    if datatype.value_space == "boolean":
        return datatype._replace(text=str(literal.text.strip() in ("true", "1")))
    try:
        number = Decimal(literal.text)
    except InvalidOperation:
        return datatype._replace(is_exact=False)
    # Floating-point literals that differ beyond the type's precision can denote the same value.
    max_digits = {"decimal": 1000, "double": 15, "float": 6}.get(datatype.value_space, 0)
    if not number.is_finite() or len(number.as_tuple().digits) > max_digits or abs(number.adjusted()) > 30:
        return datatype._replace(is_exact=False)
    is_integral = datatype.value_space == "decimal" and number == number.to_integral_value()
    return ValueSet(datatype.value_space, (number, 0), (number, 0), is_integral)


def _round_bounds(low: Bound, high: Bound, is_integral: bool) -> tuple[Bound, Bound]:
    if is_integral and low[0].is_finite():
        low = (Decimal(floor(low[0]) + 1 if low[1] else ceil(low[0])), 0)
    if is_integral and high[0].is_finite():
        high = (Decimal(ceil(high[0]) - 1 if high[1] else floor(high[0])), 0)
    return low, high
