"""Changes as a ROBOT template (https://robot.obolibrary.org/template)."""

import re
from collections.abc import Sequence

from ontosub.formats.parsers.document import DEFAULT_BASE
from ontosub.formats.writers.edge_changes import UNSUPPORTED_AXIOM_CAUSE, EdgeAddition, EdgeChanges
from ontosub.formats.writers.errors import ExportError
from ontosub.formats.writers.escaping import collapse_lines, escape_formula
from ontosub.formats.writers.labels import get_label
from ontosub.formats.writers.provenance import CONTRIBUTOR, DATE
from ontosub.ontology import AxiomChange, Edge, Literal, Ontology

# Informative columns have an empty template string, because LABEL would assert a label. ROBOT's dc: is dcterms.
_COLUMN_TEMPLATES = {
    "subject": "ID",
    "type": "TYPE",
    "parent": "SC %",
    "contributor": ">AI dc:contributor",
    "contributor name": ">A dc:contributor",
    "date": ">AT dc:date^^xsd:date",
    "subject label": "",
    "parent label": "",
    "remove by hand": "",
}
_OPTIONAL_COLUMNS = {"type", "contributor name", "remove by hand"}
# ROBOT requires a URL or a URN without a path or fragment, and passes a parent through Java's String.replaceAll.
_SUPPORTED_IRI = re.compile(r"https?://[^\s$\\]+|(?i:urn:[a-z0-9][a-z0-9-]{0,31}:(?:[a-z0-9_.:-]|%[0-9a-f]{2})+)")
_USER_HANDLE = re.compile(r"@[\w.-]+")


def write_robot_template(ontology: Ontology, changes: Sequence[AxiomChange]) -> str:
    """Return a TSV template for `changes`, with full IRIs so that ROBOT needs no prefixes.

    A template cannot remove an axiom, so removals are only listed. Raise `ExportError` if ROBOT would reject an IRI
    or resolve it to another term.
    """
    if not all(Edge.from_axiom(change.axiom) for change in changes):
        raise ExportError(f"Nothing was exported, because {UNSUPPORTED_AXIOM_CAUSE}.")
    edges = EdgeChanges(changes)
    rows = [_build_addition_row(ontology, addition) for addition in edges.additions]
    if any(row.get("type") for row in rows):  # Without a type, ROBOT could resolve a punned class as an individual.
        rows = [{"type": "class"} | row for row in rows]
    # ROBOT skips a row without an ID.
    rows += [
        {"subject label": f"{get_label(ontology, edge.subject)} ({edge.subject})", "remove by hand": edge.parent}
        for edge, replacement in edges.removals.items()
        if replacement is None
    ]
    columns = [c for c in _COLUMN_TEMPLATES if c not in _OPTIONAL_COLUMNS or any(row.get(c) for row in rows)]
    table = [columns, [_COLUMN_TEMPLATES[column] for column in columns]]
    table += ([_escape_cell(row.get(column, ""), column) for column in columns] for row in rows)
    return "".join("\t".join(cells) + "\n" for cells in table)


def _build_addition_row(ontology: Ontology, addition: EdgeAddition) -> dict[str, str]:
    edge, provenance = addition.edge, dict(addition.provenance)
    contributor, date = provenance.get(CONTRIBUTOR, ""), provenance.get(DATE)
    return {
        "subject": _check_iri(edge.subject),
        "parent" if edge.relation == "subclass" else "type": _check_iri(edge.parent),
        "contributor": contributor if isinstance(contributor, str) else "",
        "contributor name": contributor.text if isinstance(contributor, Literal) else "",
        "date": date.text if isinstance(date, Literal) else "",
        "subject label": get_label(ontology, edge.subject),
        "parent label": get_label(ontology, edge.parent),
        "remove by hand": "|".join(old_edge.parent for old_edge in addition.replaced_edges),
    }


def _check_iri(iri: str) -> str:
    """Return `iri`, or raise `ExportError` if ROBOT would not resolve it to the same term."""
    if iri.startswith(placeholder := DEFAULT_BASE.rpartition("/")[0] + "/"):
        name = collapse_lines(iri.removeprefix(DEFAULT_BASE).removeprefix(placeholder))
        cause = f"{name} is a relative IRI in a file without a base IRI. Declare a base IRI, or use"
    elif not _SUPPORTED_IRI.fullmatch(iri):
        cause = f"ROBOT needs an HTTP(S) URL or a URN without a fragment, and rejects {collapse_lines(iri)}. Use"
    else:
        return iri
    raise ExportError(f"No ROBOT template was exported, because {cause} the patched file.")


def _escape_cell(text: str, column: str) -> str:
    """Escape `text` for opencsv, ROBOT's parser, and so that a spreadsheet does not evaluate it as a formula."""
    is_asserted, prefix = bool(_COLUMN_TEMPLATES[column]), ""
    if not is_asserted:
        text = escape_formula(collapse_lines(text))
    elif text[:1] in tuple("=+-@") and not _USER_HANDLE.fullmatch(text):
        prefix = "\\"  # ROBOT would assert the usual apostrophe, but opencsv drops a backslash here.
    if '"' not in text and "\\" not in text:
        return prefix + text
    return f'"{prefix}' + text.replace("\\", "\\\\").replace('"', '""') + '"'
