"""The lexer that Functional syntax and Manchester syntax share."""

import re

from ontosub.formats.parsers.errors import ReadError, quote_text
from ontosub.formats.parsers.module import make_literal
from ontosub.formats.parsers.vocabulary import STANDARD_PREFIXES
from ontosub.ontology import Literal

_STRING = r'"((?:[^"\\]++|\\.)*+)"(?:[ \t]*+@([\w-]*))?'
_SHARED_TOKENS = (
    r'"(?:[^"\\]++|\\.)*+"(?:[ \t]*+@[\w-]*)?|".*'  # A string, or one that is never closed.
    r"|<(?![\s=])[^<>\r\n]*+>"  # An IRI, which may contain invalid characters.
    r'|[^\s()\[\]{},<>"^=]++|\^\^|[<>]=|\S|\Z'
)
TOKEN = re.compile(rf"(?:\s++|#[^\r\n]*+)*+({_SHARED_TOKENS})", re.DOTALL)
"""Group 1 is the next token after any whitespace and comments. It is empty at the end of the text."""
MANCHESTER_TOKEN = re.compile(
    rf"(?:\s++|[#*][^\r\n]*+)*+((?:[\w.-]*+:)?'(?:[^'\\\r\n]++|\\.)*+'|{_SHARED_TOKENS})", re.DOTALL
)
"""As `TOKEN`, with two extensions of OWLAPI: names in single quotes, and comments that start with an asterisk."""

_match_string = re.compile(_STRING, re.DOTALL).fullmatch


def expand_iri(token: str, prefixes: dict[str, str]) -> str:
    """Expand `token`, either ``<full>`` or ``prefix:name``, with `prefixes`. A node ID is returned unchanged."""
    if token.startswith("<") and token.endswith(">"):
        return token[1:-1]
    prefix, colon, local_name = token.partition(":")
    if not colon:
        raise ReadError(f"expected a name, but found {quote_text(token)}")
    if prefix == "_":
        return token
    namespace = prefixes.get(prefix, STANDARD_PREFIXES.get(prefix))
    if namespace is None:
        raise ReadError(f"the prefix of {quote_text(token)} is not declared")
    return namespace + local_name.replace("\\", "")


def parse_string(token: str) -> Literal:
    """Parse the quoted string `token`, with its language tag."""
    match = _match_string(token)
    if not match:
        raise ReadError("the string literal that starts here is never closed, so the file may be cut off")
    text = match[1].replace("\r\n", "\n")
    return make_literal(re.sub(r'\\(["\\])', r"\1", text) if "\\" in text else text, match[2] or "")


def get_line_number(text: str, offset: int) -> int:
    """Return the 1-based number of the line of `text` that contains `offset`."""
    return (text.count("\n", 0, offset) or text.count("\r", 0, offset)) + 1
