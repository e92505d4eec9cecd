"""The tool ontology that tests/cases holds in every syntax, its formatting variants, and functions that patch text."""

import json
import re
from datetime import date
from pathlib import Path

from ontosub.export import Change, to_axiom_changes
from ontosub.formats import Upload, read
from ontosub.formats.writers import write_changes
from ontosub.ontology import Edge

DIRECTORY = Path(__file__).parents[2] / "cases" / "formats"
FAULTS_DIRECTORY = Path(__file__).parents[2] / "faults"
FILE_NAMES = {
    "rdfxml": "base.rdfxml.owl",
    "turtle": "base.ttl",
    "ntriples": "base.nt",
    "jsonld": "base.jsonld",
    "owlxml": "base.owx",
    "functional": "base.ofn",
    "manchester": "base.omn",
    "obo": "base.obo",
    "obographs": "base.obographs.json",
}
ORCID = "https://orcid.org/0000-0002-1825-0097"
PROVENANCE = {"contributor": ORCID, "date": date(2024, 2, 1)}

TOOL, HAND_TOOL, POWER_TOOL, SAW, HACKSAW, HAMMER, DRILL, CUTTING_TOOL, PART, BLADE, HANDLE, GADGET = (
    f"http://example.org/EX_{number:07}" for number in range(1, 13)
)
MY_HACKSAW, MY_DRILL = "http://example.org/EX_0000201", "http://example.org/EX_0000202"


def read_base_text(syntax):
    return (DIRECTORY / FILE_NAMES[syntax]).read_bytes().decode().replace("\r\n", "\n")


def _join_lines(text):
    if text.startswith(("{", "[")):
        return json.dumps(json.loads(text), separators=(",", ":"))
    if text.startswith("format-version") or re.match(r"<http\S+ <http|_:", text):
        return text
    return " ".join(re.sub(r"(?m)^#.*|<!--[\s\S]*?-->", "", text).split())


VARIANTS = {
    "as saved": str.encode,
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "mixed newlines": lambda text: text.replace("\n", "\r\n", 40).encode(),
    "no final newline": lambda text: text.rstrip().encode(),
    "tabs": lambda text: text.replace("    ", "\t").encode(),
    "single line": lambda text: _join_lines(text).encode(),
    "no comments": lambda text: re.sub(r"(?m)^#.*\n| *<!--[\s\S]*?-->\n| ! .*", "", text).encode(),
    "UTF-8 with BOM": lambda text: text.replace("hammer", "锤子").encode("utf-8-sig"),
    "UTF-16": lambda text: text.replace("hammer", "锤子").replace("\n", "\r\n").encode("utf-16"),
    "Latin-1": lambda text: (
        text.replace("hammer", "marteau léger").replace('"1.0"?>', '"1.0" encoding="ISO-8859-1"?>').encode("latin-1")
    ),
}


def create_upload(content, name="tools.owl"):
    """Return `content`, which is text, bytes or already an upload, as an upload."""
    if isinstance(content, Upload):
        return content
    return Upload.from_files({name: content.encode() if isinstance(content, str) else content})


def convert_changes(*changes):
    """Return the axiom changes for `changes`, each of which is an `Edge` to add, a `Change` or an axiom change."""
    changes = [Change(change) if isinstance(change, Edge) else change for change in changes]
    return [c for change in changes for c in (to_axiom_changes([change]) if isinstance(change, Change) else [change])]


def apply_changes(content, *changes):
    upload = create_upload(content)
    return write_changes(upload, read(upload), convert_changes(*changes))


def patch_content(content, *changes):
    """Return the text or bytes `content` after `changes`, none of which may fail."""
    result = apply_changes(content, *changes)
    assert result.failures == []
    return result.download[1].decode() if isinstance(content, str) else result.download[1]


def parse_edges(content):
    ontology = read(create_upload(content))
    return {ontology.edge(*endpoint_ids) for endpoint_ids in zip(*ontology.hierarchy.edges, strict=True)}


def get_changed_lines(content, *changes):
    return [line for line in apply_changes(content, *changes).diff.splitlines()[2:] if line[:1] in ("+", "-")]
