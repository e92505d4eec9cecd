"""Detect the format of a file from its content."""

import re
from typing import Literal

from ontosub.formats.parsers.errors import ReadError, make_truncation_error, quote_text

Format = Literal["rdfxml", "turtle", "ntriples", "jsonld", "owlxml", "functional", "manchester", "obo", "obographs"]

FORMAT_NAMES: dict[Format, str] = {
    "rdfxml": "RDF/XML",
    "turtle": "Turtle",
    "ntriples": "N-Triples",
    "jsonld": "JSON-LD",
    "owlxml": "OWL/XML",
    "functional": "Functional syntax",
    "manchester": "Manchester syntax",
    "obo": "OBO",
    "obographs": "OBO Graphs JSON",
}

_NON_ONTOLOGY_SIGNATURES = {
    rb"%PDF": "a PDF document",
    rb"(?s:.{1,4})(?:PNG\s|JFIF|Exif)|GIF8|(?s:.{6,12})(?:JFIF|Exif)\0": "an image",
    rb"BZh\d|..?7zXZ|7z\xc2|Rar!|(?s:.{257})ustar": "an archive of a kind that is not read (use zip or gzip)",
    rb"version https://git-lfs": "a Git LFS pointer (run 'git lfs pull' to get the file itself)",
    rb"\{\\rtf": "a rich text document (save it as plain text)",
    rb"(?is:<!doctype\s+html|<(?:html|head|body|meta|script|h1)[\s>]"
    rb"|<(title|div|center|main|table|pre|span|h\d|p|a)[\s>].*?</\1>)": "an HTML web page (download the raw file)",
    rb"[^\0]{0,200}\0": "binary data",
}
_COMMENTS = re.compile(rb"(?:\s+|[#!][^\r\n]*|<!--.*?-->|<\?.*?\?>)*+", re.DOTALL)
_DOCTYPE = re.compile(rb"""<!DOCTYPE[^\[>]*+(?:\[(?:<!--.*?(?:-->|\Z)|"[^"]*"|'[^']*'|[^\]"'])*+\]\s*)?>""", re.DOTALL)
_ELEMENT = re.compile(rb"<(?:[\w.-]+:)?([\w.-]+)(\s[^<]*|/?>|\Z)")
_NT_TERM = rb"""(?:<[^<>\r\n]*>|_:\S+|"(?:[^"\\\r\n]|\\.)*+"(?:@[\w-]+|\^\^<[^<>\r\n]*>)?)"""
_FORMAT_SIGNATURES: dict[Format, bytes] = {
    "functional": rb"(?:Prefix|Ontology)\s*\(",
    "manchester": rb"(?:Prefix|Namespace|Ontology|Class|(?:Object|Data|Annotation)Property|Individual|Datatype):"
    rb"|(?i:prefix:\s+\S*:\s*<|ontology:\s*<|class:\s)",
    "obo": rb"\[(?:Term|Typedef|Instance)\]|(?:format-version|data-version|ontology|default-namespace):"
    rb"|[\w-]+:[ \t](?s:.{0,20000}?)[\r\n]\s*(?:\[(?:Term|Typedef|Instance)\]|format-version:)",
    "ntriples": rb"(?:%s[ \t]*){3}\." % _NT_TERM,
    "turtle": rb"@prefix|@base|(?i:prefix\s+\S*:|base\s*<)|<[^<>\r\n]*>\s*(?:<|a\s|\S*:)|_:|\[\s*(?:<|a\s|\]\s*[<a])",
}


def detect_format(data: bytes) -> Format:
    """Return the format of the UTF-8 `data`, or raise a `ReadError` that names the type of file.

    >>> detect_format(b"# saved as tools.owl\\n@prefix : <http://example.org/> .")
    'turtle'
    """
    start = _skip_pattern(_COMMENTS, data, 0)
    if start == len(data):
        raise ReadError("the file is empty, or holds only comments")
    head = data[start : start + 30_000]
    if re.match(rb"\0?(?:[\t-~]\0){8}", data):
        raise ReadError("it seems to be UTF-16 without a byte order mark. Save it as UTF-8.")
    for signature, description in _NON_ONTOLOGY_SIGNATURES.items():
        if re.match(signature, head):
            raise ReadError(f"this is {description}, not an ontology")
    if re.match(rb'\{\s*["}]|\[\s*\{', head):
        return "obographs" if b'"graphs"' in data and not re.search(rb'"@(?:id|graph)"\s*:', data) else "jsonld"
    root = _ELEMENT.match(data, _skip_pattern(_COMMENTS, data, _skip_pattern(_DOCTYPE, data, start)))
    if root and (b"xmlns" in root[2] or root[1] in (b"RDF", b"Ontology") or data[:start].lstrip().startswith(b"<?")):
        return _detect_xml_format(root[1], root[2])
    if root and data[-200:].rstrip().endswith(b"</%s>" % root[1]):
        return _detect_xml_format(root[1], root[2])
    for name, pattern in _FORMAT_SIGNATURES.items():
        if re.match(pattern, head):
            return name
    if head.startswith((b"<!", b"<?")):
        raise make_truncation_error("the XML ends before its first element", data.count(b"\n") + 1)
    raise ReadError(
        f"this is not an ontology: it starts with {quote_text(head.splitlines()[0].decode(errors='replace'))}. "
        f"The formats that can be read are {', '.join(FORMAT_NAMES.values())}.",
        data.count(b"\n", 0, start) + 1,
    )


def _skip_pattern(pattern: re.Pattern[bytes], data: bytes, offset: int) -> int:
    match = pattern.match(data, offset)
    return match.end() if match else offset


def _detect_xml_format(root: bytes, attributes: bytes) -> Format:
    if root == b"Ontology" and b":about" not in attributes:
        return "owlxml"
    if root == b"RDF" or b":about" in attributes or b">" not in attributes:
        return "rdfxml"
    raise ReadError(f"this is XML, but not an ontology: its root element is {quote_text(root.decode())}")
