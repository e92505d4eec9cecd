"""A scanner for valid Turtle and N-Triples that reports the source offsets of statements and terms."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ontosub.formats.parsers.document import DEFAULT_BASE
from ontosub.formats.parsers.iris import resolve_iri
from ontosub.formats.parsers.rdf.normalize_input import CODE_POINT, IRI, STRING
from ontosub.formats.parsers.vocabulary import STANDARD_PREFIXES, TYPE
from ontosub.formats.writers.text_edit_buffer import ANONYMOUS_KEY, Span

_SPACE = r"(?:\s++|#[^\r\n]*+)*+"
_INNER_DOT = r"(?<=[\w:%-])\.++(?=[\w:%\\-])|\.(?=[0-9])"
_NAME = rf"""(?:[^\s"'<#.\\;,()\[\]]++|\\.|{_INNER_DOT})++"""
_BODY = rf"""(?:[^"'<#.\\]++|{IRI}|{STRING}|#[^\r\n]*+|\\.|{_INNER_DOT}|<)*+"""
_PREFIX = rf"(?i:@prefix|prefix(?=\s)){_SPACE}(?P<prefix>[^\s:]*):{_SPACE}(?P<namespace>{IRI})"
_BASE = rf"(?i:@?base){_SPACE}(?P<base>{IRI})"
_STATEMENT = re.compile(
    rf"{_SPACE}(?:(?:{_PREFIX}|{_BASE})(?:{_SPACE}\.)?|(?P<statement>(?P<subject>{IRI}|{_NAME})?+{_BODY}\.))", re.S
)
_TOKEN = re.compile(rf"{_SPACE}({IRI}|{STRING}|{_NAME}|.)", re.S)
COMMENT_PATTERN = re.compile(rf"(?P<comment>#[^\r\n]*+)|{IRI}|{STRING}|\\.", re.S)
_ESCAPE = re.compile(rf"\\(?:({CODE_POINT})|(.))")


class Scope(NamedTuple):
    """The prefixes and the base IRI in effect at a statement. A directive can change them between statements."""

    prefixes: dict[str, str]
    base: str

    def expand_name(self, token: str) -> str:
        """Return the IRI of `token`, the label of a blank node, or `ANONYMOUS_KEY` for any other term."""
        if "\\" in token:
            escape_group = 0 if token.startswith("<") else 2  # In a full IRI, an invalid escape is literal text.
            token = _ESCAPE.sub(lambda match: chr(int(match[1][1:], 16)) if match[1] else match[escape_group], token)
        if token.startswith("<"):
            return resolve_iri(self.base, token[1:-1])
        prefix, colon, local_name = token.partition(":")
        if colon and (namespace := self.prefixes.get(prefix, STANDARD_PREFIXES.get(prefix))) is not None:
            return namespace + local_name
        return TYPE if token == "a" else token if prefix == "_" else ANONYMOUS_KEY


class Object(NamedTuple):
    start: int
    end: int
    iri: str
    """`ANONYMOUS_KEY` for a literal, a bracketed node, or an object with an RDF 1.2 reifier or annotation block."""


class PredicateObjects(NamedTuple):
    """A predicate and its object list."""

    start: int
    end: int
    predicate: str
    verb: str
    """The source text of `predicate`."""
    objects: list[Object]


class Statement(NamedTuple):
    """A subject and its predicate-object list, including the final dot."""

    start: int
    end: int
    subject: str
    """The source text of the subject. Empty for a blank node property list."""
    scope: Scope

    def parse_pairs(self, text: str) -> list[PredicateObjects]:
        """Return the predicate-object pairs, given the `text` of the whole document."""
        terms, groups = _scan_terms(text, Span(self.start + len(self.subject), self.end - 1)), []
        if not self.subject and terms:
            brackets, *terms = terms
            groups = _split_terms(text, _scan_terms(text, Span(brackets.start + 1, brackets.end - 1)), ";")
        pairs = []
        for verb, *object_terms in groups + _split_terms(text, terms, ";"):
            objects = [
                Object(first.start, rest[-1].end, ANONYMOUS_KEY)
                if rest
                else Object(*first, self.scope.expand_name(text[first.start : first.end]))
                for first, *rest in _split_terms(text, object_terms, ",")
            ]
            name, end = text[verb.start : verb.end], objects[-1].end if objects else verb.end
            pairs.append(PredicateObjects(verb.start, end, self.scope.expand_name(name), name, objects))
        return pairs


def iter_statements(text: str) -> Iterator[Statement]:
    """Yield the statements of `text` without parsing their predicate-object lists."""
    scope, offset = Scope({}, DEFAULT_BASE), 0
    while match := _STATEMENT.match(text, offset):
        offset = match.end()
        if match["statement"]:
            yield Statement(match.start("statement"), offset, match["subject"] or "", scope)
        elif match["base"]:
            scope = Scope(scope.prefixes, scope.expand_name(match["base"]))
        else:
            scope = Scope(scope.prefixes | {match["prefix"]: scope.expand_name(match["namespace"])}, scope.base)


def _scan_terms(text: str, span: Span) -> list[Span]:
    """Return the tokens within `span`, with each bracketed group as one token."""
    terms: list[Span] = []
    depth, offset = 0, span.start
    while token := _TOKEN.match(text, offset, span.end):
        offset = token.end()
        terms.append(Span(terms.pop().start if depth else token.start(1), offset))
        depth += token[1] in ("[", "(") or token[1].startswith("{|")
        depth -= token[1] in ("]", ")") or token[1].endswith("|}")
    return terms


def _split_terms(text: str, terms: list[Span], delimiter: str) -> list[list[Span]]:
    groups: list[list[Span]] = [[]]
    for term in terms:
        if text[term.start] == delimiter:
            groups.append([])
        else:
            groups[-1].append(term)
    return [group for group in groups if group]
