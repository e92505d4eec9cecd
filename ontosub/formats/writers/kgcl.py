"""Changes in KGCL, the Knowledge Graph Change Language (https://w3id.org/kgcl/).

Only ``create edge`` and ``delete edge`` with CURIEs are written, because OAK and kgcl-java both apply those. The
reference parser reads an IRI outside its prefix maps as None. OAK does not apply ``deepen``, and resolves no labels
in OBO or Functional syntax.
"""

import re
from collections.abc import Sequence

from ontosub.formats.parsers.vocabulary import OBO
from ontosub.formats.writers.edge_changes import UNSUPPORTED_AXIOM_CAUSE, EdgeChanges
from ontosub.formats.writers.errors import ExportError
from ontosub.formats.writers.escaping import collapse_lines
from ontosub.formats.writers.patch_result import WriteFailure, collect_failures
from ontosub.formats.writers.syntaxes.serialization_style import find_curie
from ontosub.ontology import AxiomChange, Edge, Ontology
from ontosub.ontology.namespaces import get_namespace

_CURIE_PART = re.compile(r"\w+", re.ASCII)
"""The only prefixes and local names that the grammar of kgcl-java accepts."""
# The IRIs of the OBO ids SHOP_TL:0000013 and NCIT:C123. The tools disagree on the IRI of EX:hand_tool.
_OBO_PURL = re.compile(re.escape(OBO) + r"(?:([A-Za-z]\w*)_(\d+)|([A-Za-z][^\W_]*)_([^\W_]+))", re.ASCII)


def find_kgcl_failures(ontology: Ontology, changes: Sequence[AxiomChange]) -> list[WriteFailure]:
    """Return those of `changes` that the KGCL tools would reject or misapply."""
    return collect_failures(changes, {change: cause for change in changes if (cause := _find_cause(ontology, change))})


def write_kgcl(ontology: Ontology, changes: Sequence[AxiomChange]) -> str:
    """Return one command a line for `changes`, without provenance, which the commands cannot express.

    Raise `ExportError` if `find_kgcl_failures` reports any of them.
    """
    if failures := find_kgcl_failures(ontology, changes):
        raise ExportError(f"Nothing was exported, because {failures[0].cause}.")
    edges = EdgeChanges(changes)
    commands = [(addition.edge, "create") for addition in edges.additions] + [(e, "delete") for e in edges.removals]
    return "".join(
        f"{verb} edge {_find_id(ontology, edge.subject)} rdfs:subClassOf {_find_id(ontology, edge.parent)}\n"
        for edge, verb in sorted(commands, key=lambda command: command[0].subject)
    )


def _find_cause(ontology: Ontology, change: AxiomChange) -> str | None:
    if (edge := Edge.from_axiom(change.axiom)) is None:
        return UNSUPPORTED_AXIOM_CAUSE
    if edge.relation == "type":
        return "KGCL tools do not apply an individual's type (rdf:type); use the patched file or the ROBOT template"
    for iri in edge.subject, edge.parent:
        if _find_id(ontology, iri) is None:
            namespace = get_namespace(iri)
            remedy = (
                f"declare a named prefix for {collapse_lines(namespace)} in the file, or use the patched file"
                if _CURIE_PART.fullmatch(iri, len(namespace))
                else "a local name may have only ASCII letters, digits and underscores, so use the patched file"
            )
            return f"KGCL tools need a CURIE, and {collapse_lines(iri)} has none: {remedy}"
    return None


def _find_id(ontology: Ontology, iri: str) -> str | None:
    """Return the OBO id of `iri`, or else a CURIE with one of the named prefixes of `ontology`."""
    if match := _OBO_PURL.fullmatch(iri):
        prefix, local_name = filter(None, match.groups())
        if prefix not in ontology.prefixes or ontology.prefixes[prefix] == f"{OBO}{prefix}_":
            return f"{prefix}:{local_name}"
    prefixes = {prefix: namespace for prefix, namespace in ontology.prefixes.items() if _CURIE_PART.fullmatch(prefix)}
    return find_curie(iri, prefixes, _CURIE_PART)
