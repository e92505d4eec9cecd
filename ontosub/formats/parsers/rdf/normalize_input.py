"""Normalize the Turtle syntax errors that Protégé tolerates, some of which it also writes."""

import re

from ontosub.formats.parsers.vocabulary import STANDARD_PREFIXES

IRI = r"<[^<>\r\n]*+>"
STRING = "|".join(
    [rf"{quote * 3}(?:[^{quote}\\]++|\\.|{quote}(?!{quote * 2}))*+{quote * 3}" for quote in "\"'"]
    + [rf"{quote}(?:[^{quote}\\]++|\\.)*+{quote}" for quote in "\"'"]
)
CODE_POINT = r"u[0-9A-Fa-f]{4}|U[0-9A-Fa-f]{8}"
_TOKEN = re.compile(rf"(?P<iri>{IRI})|(?P<string>{STRING})(?:@(?P<tag>[\w-]*))?|#[^\r\n]*|\\.|[\"'].*", re.DOTALL)
_INVALID_IRI_ESCAPE = re.compile(rf"\\(?!{CODE_POINT})")
_STRING_ESCAPE = re.compile(rf"""\\([tbnrf"'\\]|{CODE_POINT})?""")
_STANDARD_PREFIX_DIRECTIVES = "".join(f"@prefix {prefix}: <{iri}> . " for prefix, iri in STANDARD_PREFIXES.items())


def normalize_turtle(text: str) -> str:
    r"""Declare the standard prefixes in `text`, and fix its language tags and backslashes. Line numbers are kept.

    >>> print(normalize_turtle(r':Saw rdfs:comment "C:\data"@en_US .').removeprefix(_STANDARD_PREFIX_DIRECTIVES))
    :Saw rdfs:comment "C:\\data"@en-US .
    """
    return _STANDARD_PREFIX_DIRECTIVES + _TOKEN.sub(_normalize_token, text)


def _normalize_token(token: re.Match[str]) -> str:
    if token["iri"]:
        return _INVALID_IRI_ESCAPE.sub(r"\\u005C", token[0])
    if not token["string"]:
        return token[0]
    string = _STRING_ESCAPE.sub(lambda escape: escape[0] if escape[1] else r"\\", token["string"])
    tag = "-".join(re.findall("[A-Za-z0-9]+", token["tag"] or ""))
    if tag and not tag.partition("-")[0].isalpha():
        tag = "x-" + tag
    return f"{string}@{tag}" if tag else string
