"""Select the changes that apply to an ontology, independently of their order."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from msgspec import structs

from ontosub.export.source import ExportSource
from ontosub.formats.parsers.vocabulary import OIO
from ontosub.formats.writers import ExportError, describe_edge
from ontosub.formats.writers.escaping import collapse_lines
from ontosub.ontology import AddAxiom, AxiomChange, Construct, Edge, Ontology, RemoveAxiom

SkipReason = Literal["gone", "obsolete", "present", "implied", "excluded", "unwritable"]


class SkippedEdge(NamedTuple):
    """An addition that is not exported."""

    edge: Edge
    reason: SkipReason
    cause: str
    """The reason as a clause."""
    message: str
    """A sentence that names the edge and the cause."""


@dataclass
class ScreenedChanges:
    """The changes to write, keyed and sorted by edge, and messages about the others."""

    additions: dict[Edge, AddAxiom] = field(default_factory=dict)
    removals: dict[Edge, RemoveAxiom] = field(default_factory=dict)
    skipped: list[SkippedEdge] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def changes(self) -> list[AxiomChange]:
        """The additions, then the removals."""
        return [*self.additions.values(), *self.removals.values()]


def screen_changes(
    source: ExportSource, changes: Iterable[AxiomChange], unwritable: Mapping[Edge, str]
) -> ScreenedChanges:
    """Drop the additions that are invalid or unnecessary, and the removals that would lose an accepted edge.

    Args:
        source: The ontology to change.
        changes: The requested changes, in any order and with any duplicates.
        unwritable: The cause for each edge that the export format cannot add.
    """
    ontology, result = source.ontology, ScreenedChanges()
    additions, removals = _index_changes(_resolve_merged_ids(source, change) for change in changes)

    def skip_addition(edge: Edge, reason: SkipReason, cause: str) -> None:
        del additions[edge]
        result.skipped.append(SkippedEdge(edge, reason, cause, f"Skipped {describe_edge(ontology, edge)}: {cause}."))

    for edge in list(additions):
        if not ontology.get_endpoint_ids(edge):
            skip_addition(edge, *_describe_missing_term(ontology, edge))
        elif edge in source.asserted_edges:
            continue
        elif edge in ontology.excluded_edges:
            skip_addition(edge, "excluded", "the file rules it out with excluded_subClassOf")
        elif edge in unwritable:
            skip_addition(edge, "unwritable", unwritable[edge])

    # An edge that one change adds and another removes is dropped only if it still follows from the rest.
    conflicting_edges = additions.keys() & removals.keys()
    removable_edges = removals.keys() & source.asserted_edges
    superseded_edges = source.find_entailed(conflicting_edges, additions.keys() - conflicting_edges, removable_edges)
    for edge in sorted(superseded_edges):
        skip_addition(edge, "implied", "another accepted edge replaces it")
    removable_edges -= conflicting_edges - superseded_edges

    replacements = {_get_edge(c.replacement) for edge in removable_edges for c in removals[edge] if c.replacement}
    entailed_replacements = source.find_entailed(replacements, additions.keys(), removable_edges)
    for edge, requests in removals.items():
        description = describe_edge(ontology, edge)
        valid_requests = [c for c in requests if not c.replacement or _get_edge(c.replacement) in entailed_replacements]
        if edge in removable_edges and valid_requests:
            result.removals[edge] = valid_requests[0]
        elif edge in conflicting_edges - superseded_edges:
            result.notes.append(f"Kept {description}: one change removes it, and another accepts it.")
        elif edge in removable_edges:
            result.notes.append(f"Kept {description}: the edge that replaces it is not added.")
        elif edge not in superseded_edges and not _is_already_replaced(source, requests):
            result.notes.append(f"Nothing to replace: the file does not state {description}.")

    for edge in [edge for edge in additions if edge in source.asserted_edges]:
        skip_addition(edge, "present", "it is already in the file")
    for edge in source.find_entailed(list(additions), (), result.removals.keys()):
        skip_addition(edge, "implied", "the file already entails it, through another parent or a definition")
    result.additions = additions
    result.skipped.sort()
    return result


def _get_edge(axiom: Construct) -> Edge:
    if edge := Edge.from_axiom(axiom):
        return edge
    raise ExportError(f"Cannot export this {axiom.kind} axiom: only is-a edges between named terms are supported.")


def _resolve_merged_ids(source: ExportSource, change: AxiomChange) -> AxiomChange:
    """Return `change` with current IRIs, except in a removed axiom that the file states with the merged id."""

    def resolve_axiom(axiom: Construct) -> Construct:
        return source.resolve_merged_ids(_get_edge(axiom)).to_axiom()

    if isinstance(change, AddAxiom):
        return structs.replace(change, axiom=resolve_axiom(change.axiom))
    axiom = change.axiom if _get_edge(change.axiom) in source.asserted_edges else resolve_axiom(change.axiom)
    return RemoveAxiom(axiom, change.replacement and resolve_axiom(change.replacement))


def _index_changes(changes: Iterable[AxiomChange]) -> tuple[dict[Edge, AddAxiom], dict[Edge, list[RemoveAxiom]]]:
    """Key `changes` by edge, in sorted order. Of duplicate additions, the earliest with a contributor is kept."""

    def get_sort_key(change: AxiomChange) -> tuple[object, ...]:
        if isinstance(change, AddAxiom):
            return _get_edge(change.axiom), 0, not change.contributor, not change.date, change.date, change.contributor
        return _get_edge(change.axiom), 1, not change.replacement, change.replacement and _get_edge(change.replacement)

    additions: dict[Edge, AddAxiom] = {}
    removals: dict[Edge, list[RemoveAxiom]] = {}
    for change in sorted(changes, key=get_sort_key):
        if isinstance(change, AddAxiom):
            additions.setdefault(_get_edge(change.axiom), change)
        else:
            removals.setdefault(_get_edge(change.axiom), []).append(change)
    return additions, removals


def _is_already_replaced(source: ExportSource, removals: Iterable[RemoveAxiom]) -> bool:
    return all(change.replacement and _get_edge(change.replacement) in source.asserted_edges for change in removals)


def _describe_missing_term(ontology: Ontology, edge: Edge) -> tuple[SkipReason, str]:
    for iri in edge.subject, edge.parent:
        if iri in ontology.deprecated:
            return "obsolete", f"{collapse_lines(iri)} is obsolete{_describe_successors(ontology, iri)}"
    if edge.parent not in ontology.class_ids:
        return "gone", f"the file has no class {collapse_lines(edge.parent)}"
    kind = "class" if edge.relation == "subclass" else "individual"
    return "gone", f"the file has no {kind} {collapse_lines(edge.subject)}"


def _describe_successors(ontology: Ontology, iri: str) -> str:
    """Return a clause with the live terms that replace `iri`, or else those that ``consider`` leads to."""
    clause, successors = ", replaced by ", ontology.resolve_replacements(iri)
    if not successors:
        successors_by_iri = {term: list(replacements) for term, replacements in ontology.deprecated.items()}
        for annotation in ontology.annotations:
            if annotation.property == OIO + "consider" and annotation.subject in successors_by_iri:
                successors_by_iri[annotation.subject].append(annotation.value)
        clause, successors = "; consider ", ontology.resolve_replacements(iri, successors_by_iri)
    entities = filter(None, map(ontology.get_entity, successors))
    names = [collapse_lines(f'"{entity.label}" ({entity.iri})') for entity in entities]
    return clause + " and ".join(names) if names else ""
