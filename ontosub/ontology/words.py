"""Tokenization of labels and annotations. Digits and the letters of every script are word characters."""

import re
import unicodedata
from urllib.parse import unquote

import regex

# These scripts put no space between words, so each of their characters is a token.
_UNSPACED_SCRIPTS = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_WORD = regex.compile(rf"[{_UNSPACED_SCRIPTS}]\p{{M}}*|[[\p{{L}}\p{{N}}\p{{M}}]--[{_UNSPACED_SCRIPTS}]]+", regex.V1)
_ASCII_WORD = re.compile("[a-z0-9]+")
_CAMEL_CASE_BOUNDARY = regex.compile(
    r"(?<=[\p{Ll}\p{N}])(?=\p{Lu}\p{Ll})|(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})"
)


def tokenize_text(text: str) -> list[str]:
    """Split `text` into lower-case words.

    >>> tokenize_text("CD4-positive T cell, 细胞")
    ['cd4', 'positive', 't', 'cell', '细', '胞']
    """
    if text.isascii():  # A fast path with the same result.
        return _ASCII_WORD.findall(text.lower())
    return _WORD.findall(unicodedata.normalize("NFKC", text).casefold())


def tokenize_label(name: str) -> list[str]:
    """Split the label `name` into lower-case words, also at camel-case boundaries if it has no space.

    >>> tokenize_label("CheeseyPizza"), tokenize_label("mRNA binding")
    (['cheesey', 'pizza'], ['mrna', 'binding'])
    """
    return tokenize_text(name if " " in name else _CAMEL_CASE_BOUNDARY.sub(" ", name))


def derive_label(iri: str) -> str:
    """Derive a label from the local name of `iri`.

    >>> derive_label("http://example.org/wine#DryRed_Wine")
    'Dry Red Wine'
    """
    local_name = unquote(regex.split("[#/:]", iri.rstrip("#/"))[-1])
    return " ".join(_CAMEL_CASE_BOUNDARY.sub(" ", local_name).replace("_", " ").split()) or iri
