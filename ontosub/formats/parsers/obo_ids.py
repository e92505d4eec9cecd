"""The lexical level of OBO: values, qualifiers, and the mapping between ids and IRIs."""

import re
from urllib.parse import unquote

from ontosub.formats.parsers.iris import expand_curie, is_url
from ontosub.formats.parsers.vocabulary import DC, DCTERMS, OBO, OIO, SKOS, STANDARD_PREFIXES

QUOTED_STRING = r'"((?:[^"\\]++|\\.)*+)"'
# A brace starts the qualifiers only before "name=", since chemical names are full of unescaped ones.
_VALUE = re.compile(rf"((?:[^\\!{{]++|\\.|\\$|\{{(?!\s*+[\w:./#-]++\s*+=))*+)(?:\{{((?:{QUOTED_STRING}|[^}}\"])*+))?")
_QUALIFIER = re.compile(rf"([^\s=,]++)\s*+=\s*+(?:{QUOTED_STRING}|([^\s,]*+))|[\s,]+|[^,]+")
CONTINUATION = r"\\(?:\r\n?+|\n)(?![ \t]*(?:[a-z_-]+:(?!//)|\[[A-Z][a-z]+\]|[!\r\n]|\Z))"
"""A line continuation. A backslash before a new clause is the last character of a value."""
_CONTINUED_LINE = re.compile(rf"^(?:.*{CONTINUATION})++.*", re.MULTILINE)
_ID_WITH_SPACE = re.compile(r"\nid:[ \t]*+(\S++[ \t]++[^\s!{].*|[^\s\\]*+\\W.*)")
_ESCAPES = {"n": "\n", "t": "\t", "W": " "}
_FIRST_STANZA = re.compile(r"^[ \t]*\[", re.MULTILINE)
_TYPEDEF = re.compile(r"\[Typedef\]((?:[^\n]*+\n(?![ \t]*\[))*+[^\n]*)")
_KNOWN_PREFIXES = STANDARD_PREFIXES | {"oboInOwl": OIO, "obo": OBO, "skos": SKOS, "dc": DC, "dcterms": DCTERMS}


def unescape(text: str) -> str:
    """Resolve the backslash escapes in `text`."""
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), text) if "\\" in text else text


def split_value(raw_value: str) -> tuple[str, dict[str, str]]:
    """Split `raw_value`, the text after a tag, into its value and its qualifiers, without the comment.

    >>> split_value(' EX:2 {source="a, b"} ! saw')
    ('EX:2', {'source': 'a, b'})
    """
    if "{" not in raw_value and "\\" not in raw_value:
        return raw_value.partition("!")[0].strip(), {}
    value, qualifiers, _ = _VALUE.findall(raw_value)[0]
    pairs = _QUALIFIER.findall(qualifiers)
    return unescape(value.strip()), {key: unescape(quoted or unquoted) for key, quoted, unquoted in pairs if key}


def join_continued_lines(text: str) -> str:
    """Normalize the newlines of `text` and join continued lines. Blank lines are added to preserve line numbers."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if "\\\n" in text:
        text = _CONTINUED_LINE.sub(lambda line: line[0].replace("\\\n", "") + "\n" * line[0].count("\n"), text)
    return text


def _parse_clauses(block: str) -> dict[str, list[str]]:
    values: dict[str, list[str]] = {}
    for line in block.split("\n"):
        tag, _, raw_value = line.partition(":")
        values.setdefault(tag.strip(), []).extend(filter(None, split_value(raw_value)[:1]))
    return {tag: tag_values for tag, tag_values in values.items() if tag_values}


class OboIdMap(dict[str, str]):
    """A lazy mapping from OBO id to IRI, defined by the header and the Typedefs of one file.

    >>> ids = OboIdMap("ontology: go\\n[Typedef]\\nid: part_of\\nxref: BFO:0000050\\n")
    >>> ids["part_of"], ids.contract_iri(ids["GO:0008150"])
    ('http://purl.obolibrary.org/obo/BFO_0000050', 'GO:0008150')
    """

    def __init__(self, text: str) -> None:
        text = join_continued_lines(text)
        first_stanza = _FIRST_STANZA.search(text)
        self.header = _parse_clauses(text[: first_stanza.start()] if first_stanza else text)
        self.typedefs = [typedef for block in _TYPEDEF.findall(text) if "id" in (typedef := _parse_clauses(block))]
        self._ids_with_spaces = {split_value(raw_value)[0] for raw_value in _ID_WITH_SPACE.findall(text)}
        idspaces = (entry.split() for entry in self.header.get("idspace", ()))
        self.idspaces = {parts[0]: parts[1] for parts in idspaces if len(parts) > 1}
        self._prefixes = _KNOWN_PREFIXES | self.idspaces
        ontology_id = self.header.get("ontology", [""])[0]
        self.ontology_iri = ontology_id if not ontology_id or is_url(ontology_id) else f"{OBO}{ontology_id}.owl"
        default_base = ontology_id.rstrip("#") if is_url(ontology_id) else OBO + (ontology_id or "TEMP")
        self._default_namespace = default_base + "#"
        for typedef in self.typedefs:
            xrefs = [xref.split()[0] for xref in typedef.get("xref", ()) if ":" in xref]
            if xrefs and ":" not in typedef["id"][0]:
                self[typedef["id"][0]] = self[min(xrefs, key=lambda xref: not xref.startswith(("BFO:", "RO:")))]

    def __missing__(self, obo_id: str) -> str:
        self[obo_id] = iri = expand_curie(obo_id, self._prefixes) if ":" in obo_id else self._default_namespace + obo_id
        return iri

    def expand_ids(self, value: str) -> list[str]:
        """Return the IRIs of the space-separated ids in `value`. An id that a stanza declares may contain spaces."""
        if value in self._ids_with_spaces:
            return [self[value]]
        first_id, _, remainder = value.partition(" ")
        obo_ids = (first_id, remainder) if remainder in self._ids_with_spaces else value.split()
        return [self[obo_id] for obo_id in obo_ids]

    def contract_iri(self, iri: str) -> str:
        """Return the id that expands to `iri`, or `iri` itself if there is none."""
        idspaces = sorted(self.idspaces.items(), key=lambda entry: -len(entry[1]))
        candidates = [f"{prefix}:{iri.removeprefix(base)}" for prefix, base in idspaces if iri.startswith(base)]
        candidates += [iri.removeprefix(self._default_namespace)] if iri.startswith(self._default_namespace) else []
        candidates += [unquote(":".join(iri.removeprefix(OBO).rsplit(separator, 1))) for separator in ("_#", "_")]
        return next((obo_id for obo_id in candidates if self[obo_id] == iri), iri)

    def get_flagged_properties(self, tag: str) -> set[str]:
        """Return the IRIs of the Typedefs in which `tag` is true."""
        return {self[typedef["id"][0]] for typedef in self.typedefs if typedef.get(tag) == ["true"]}
