"""IRI resolution and CURIE expansion. An absolute IRI is never normalized or validated."""

import re

from ontosub.formats.parsers.vocabulary import OBO

_IRI_COMPONENTS = re.compile(r"([A-Za-z][A-Za-z0-9+.-]*:)?(//[^/?#]*)?([^?#]*)(\?[^#]*)?(#.*)?", re.DOTALL)
_RESERVED_CHARACTER = re.compile(r"(?![\w.*-])[!-~]")
has_scheme = re.compile(r"[A-Za-z][A-Za-z0-9+._-]*:").match
is_url = re.compile(r"(?:https?://|ftp://|file:/|urn:|mailto:)\S*\Z").match


def resolve_iri(base: str, reference: str) -> str:
    """Resolve `reference` against `base` by RFC 3986. `urljoin` supports few schemes and drops an empty fragment.

    >>> resolve_iri("urn:tools#old", "#Saw"), resolve_iri("http://example.org/a/b", "../c#")
    ('urn:tools#Saw', 'http://example.org/c#')
    """
    if has_scheme(reference):
        return reference
    if not reference or reference[0] == "#":
        return base.partition("#")[0] + reference
    scheme, host, path, query, _ = _IRI_COMPONENTS.findall(base)[0]
    _, new_host, new_path, new_query, fragment = _IRI_COMPONENTS.findall(reference)[0]
    if new_host or new_path.startswith("/"):
        host, path, query = new_host or host, new_path, new_query
    elif new_path:
        path, query = (path[: path.rfind("/") + 1] or ("/" if host else "")) + new_path, new_query
    return scheme + host + _remove_dot_segments(path) + (new_query or query) + fragment


def _remove_dot_segments(path: str) -> str:
    output_segments: list[str] = []
    segments = path.split("/")
    for segment in segments:
        if segment == ".." and len(output_segments) > 1:
            output_segments.pop()
        elif segment not in (".", ".."):
            output_segments.append(segment)
    return "/".join([*output_segments, ""] if segments[-1] in (".", "..") else output_segments)


def expand_curie(curie: str, prefixes: dict[str, str]) -> str:
    """Expand `curie` with `prefixes`, or by the OBO convention if its prefix is undeclared.

    >>> expand_curie("GO:0008150", {}), expand_curie("EX:1", {"EX": "http://example.org/"})
    ('http://purl.obolibrary.org/obo/GO_0008150', 'http://example.org/1')
    """
    prefix, colon, local_id = curie.partition(":")
    if prefix in prefixes and not local_id.startswith("//"):
        return prefixes[prefix] + local_id
    if not colon or is_url(curie) or local_id.startswith("//"):
        return curie
    if local_id.isalnum():
        return f"{OBO}{prefix}_{local_id}"
    # OWLAPI 4.5, which ROBOT uses, percent-encodes punctuation and puts "#" before a local id with an underscore.
    encoded_id = _RESERVED_CHARACTER.sub(lambda match: f"%{ord(match[0]):02X}", local_id)
    return f"{OBO}{prefix}_#{encoded_id}" if "_" in local_id else f"{OBO}{prefix}_{encoded_id}"
