"""OWL 2 Functional syntax: https://www.w3.org/TR/owl2-syntax/"""

from sys import intern

from ontosub.formats.parsers.document import Document
from ontosub.formats.parsers.errors import MAX_NESTING, ReadError, make_nesting_error, make_truncation_error, quote_text
from ontosub.formats.parsers.iris import resolve_iri
from ontosub.formats.parsers.module import Module, make_literal
from ontosub.formats.parsers.owl.axiom_builder import AxiomBuilder
from ontosub.formats.parsers.tokens import TOKEN, expand_iri, get_line_number, parse_string
from ontosub.ontology import Literal, Term
from ontosub.progress import Progress, ignore_progress


def parse_document(document: Document, progress: Progress) -> Module:
    """Parse the Functional syntax `document`."""
    return parse_text(document.text, progress)


def parse_text(text: str, progress: Progress = ignore_progress) -> Module:
    """Parse Functional syntax `text`, such as the ``owl-axioms`` clause of an OBO header."""
    parser = _Parser()
    offset = 0
    try:
        for token_index, match in enumerate(TOKEN.finditer(text)):
            offset = match.start(1)
            if not token_index % 100_000:
                progress("Reading", offset / (len(text) + 1))
            if match[1]:
                parser.feed_token(match[1])
    except ReadError as error:
        if parser.stack and not text[match.end() :].strip() and not text.rstrip().endswith(")"):
            raise make_truncation_error(error.cause, get_line_number(text, offset)) from None
        raise ReadError(error.cause, get_line_number(text, offset)) from None
    if parser.stack or parser.keyword or not parser.is_complete:
        line = get_line_number(text, len(text.rstrip()))
        raise make_truncation_error("the parenthesis after 'Ontology' is not closed", line)
    return parser.module


class _Parser:
    """A push parser with an explicit stack."""

    def __init__(self) -> None:
        self.module = Module()
        self.builder = AxiomBuilder(self.module)
        self.stack: list[tuple[str, list[Term]]] = []
        self.operands: list[Term] = []
        self.keyword = ""
        self.iri_cache: dict[str, str] = {}
        self.expects_datatype = self.is_complete = False

    def feed_token(self, token: str) -> None:
        if token == "(":
            if len(self.stack) > MAX_NESTING:
                raise make_nesting_error()
            self.stack.append((self.keyword, self.operands))
            self.keyword, self.operands = "", []
        elif self.keyword:
            raise ReadError(f"expected a parenthesis after {quote_text(self.keyword)}, or a prefix before it")
        elif not self.stack:
            if token not in ("Prefix", "Ontology") or self.is_complete:
                raise ReadError(f"found {quote_text(token)} outside the parentheses of 'Ontology'")
            self.keyword = token
        elif token == ")":
            self.close_construct()
        elif self.stack[-1][0] == "Prefix":
            self.operands.append(token)
        elif token[0] == '"':
            self.operands.append(parse_string(token))
        elif token[0] == "<" or ":" in token:
            self.add_iri(token)
        elif token == "^^":
            self.expects_datatype = True
        elif token.isdecimal() and len(token) < 19:
            self.operands.append(int(token))
        else:
            self.keyword = token

    def add_iri(self, token: str) -> None:
        iri = self.iri_cache.get(token)
        if iri is None:
            iri = expand_iri(token, self.module.prefixes)
            iri = self.module.add_anonymous_individual(iri) if iri[:2] == "_:" else resolve_iri(self.module.base, iri)
            iri = self.iri_cache[token] = intern(iri)
        if not self.expects_datatype:
            self.operands.append(iri)
        elif self.operands and isinstance(value := self.operands[-1], Literal):
            self.operands[-1], self.expects_datatype = make_literal(value.text, datatype=iri), False
        else:
            raise ReadError("a datatype has no string before it")

    def close_construct(self) -> None:
        operands = self.operands
        kind, self.operands = self.stack.pop()
        if self.stack:
            if (term := self.builder.build_construct(kind, operands)) is not None:
                self.operands.append(term)
            return
        match kind, operands:
            case "Prefix", [str(prefix), "=", str(iri)]:
                self.module.prefixes[prefix.removesuffix(":")] = expand_iri(iri, {})
            case "Ontology", [*iris] if len(iris) <= 2 and all(isinstance(iri, str) for iri in iris):
                self.module.iri, self.module.version_iri, *_ = map(str, [*iris, "", ""])
                self.is_complete = True
            case _:
                raise ReadError(f"the parentheses that end here contain an invalid operand of {quote_text(kind)}")
