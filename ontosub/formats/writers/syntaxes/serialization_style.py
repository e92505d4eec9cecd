"""Abbreviation of IRIs, quoting of literals and ordering of parents, consistent with a document's existing text."""

import re
from collections.abc import Mapping, Sequence

from ontosub.formats.parsers.document import DEFAULT_BASE
from ontosub.formats.parsers.vocabulary import OWL

_LOCAL_NAME = re.compile(r"[^\W\d][\w-]*")


def find_curie(iri: str, prefixes: Mapping[str, str], local_name: re.Pattern[str] = _LOCAL_NAME) -> str | None:
    """Return the CURIE of `iri` with the longest namespace in `prefixes` that leaves a match of `local_name`.

    By default the local name must be valid in every syntax. Return None if there is no such CURIE.

    >>> find_curie("http://x.org/EX_1", {"EX": "http://x.org/EX_", "x": "http://x.org/"})
    'x:EX_1'
    """
    candidates = [
        (len(iri) - len(namespace), f"{prefix}:{iri[len(namespace) :]}")
        for prefix, namespace in prefixes.items()
        if iri.startswith(namespace) and local_name.fullmatch(iri, len(namespace))
    ]
    return min(candidates)[1] if candidates else None


def relativize_iri(iri: str, base: str) -> str:
    """Return `iri` as a relative reference if `base` is the placeholder for a document without a base IRI."""
    if base != DEFAULT_BASE:
        return iri
    return iri.removeprefix(base if iri.startswith(base + "#") else base.rpartition("/")[0] + "/")


def quote_literal(text: str, datatype: str = "") -> str:
    """Return the single-line literal `text` in Turtle, Functional and Manchester syntax. `datatype` is serialized."""
    text = text.replace("\\", "\\\\").replace('"', '\\"')
    return f'"{text}"^^{datatype}' if datatype else f'"{text}"'


def find_insertion_index(parents: Sequence[str], parent: str) -> int:
    """Return the index for `parent` in `parents`, which may be unsorted. IRIs of the OWL vocabulary stay first.

    >>> [find_insertion_index(parents, "b") for parents in (["a", "c"], ["c", "a"], ["c"])]
    [1, 2, 0]
    """
    return max((i + 1 for i, other in enumerate(parents) if other <= parent or other.startswith(OWL)), default=0)
