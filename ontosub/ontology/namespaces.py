"""The namespace and the OBO id space of an IRI."""

import re
from urllib.parse import unquote

_match_id_space_namespace = re.compile(
    r".*/obo/[A-Za-z][A-Za-z0-9]*(?:(?:_[A-Z]+)+_(?=\d+\Z)|(?:_[A-Za-z]+)+_(?=\d{4,}\Z)|_(?=[^#/]*\Z))"
    r"|.*/obo/[A-Za-z]\w*_(?=#[^#/]*\Z)"
    r"|.*[/#](?:[A-Z]+_)+(?=\d{4,}\Z)"
).match
_match_numbered_name = re.compile(r".*[/#]([A-Za-z]\w*)_\d+").fullmatch
_match_obo_iri = re.compile(r"(http://purl\.obolibrary\.org/obo/[^#/]+_)#?([^#/]*)").fullmatch


def get_namespace(iri: str) -> str:
    """Return `iri` up to its local name. An OBO id space is part of the namespace.

    >>> get_namespace("http://purl.obolibrary.org/obo/GO_0008150"), get_namespace("http://example.org/tools#Hand_Saw")
    ('http://purl.obolibrary.org/obo/GO_', 'http://example.org/tools#')
    """
    if match := _match_id_space_namespace(iri):
        return match[0]
    for separator in "#/:":
        if (end := iri.rfind(separator, 0, -1)) >= 0:
            return iri[: end + 1]
    return ""


def get_id_space(iri: str) -> str:
    """Return the prefix of the OBO-style id of `iri`, on any host, or an empty string if it has none.

    >>> get_id_space("http://purl.obolibrary.org/obo/APOLLO_SV_0000001"), get_id_space("http://example.org/XFO_45")
    ('APOLLO_SV', 'XFO')
    """
    if match := _match_id_space_namespace(iri):
        return re.split("[/#]", match[0])[-1].removesuffix("_")
    return match[1] if (match := _match_numbered_name(iri)) else ""


def get_legacy_iri(iri: str) -> str | None:
    """Return the IRI that version 1 of OntoSub, and a plain prefix map, give the OBO id of `iri`, if it differs.

    >>> get_legacy_iri("http://purl.obolibrary.org/obo/EX_#hand_tool")
    'http://purl.obolibrary.org/obo/EX_hand_tool'
    """
    match = _match_obo_iri(iri) if "_#" in iri or "%" in iri else None
    return match[1] + unquote(match[2]) if match else None
