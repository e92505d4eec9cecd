"""Validate the ontology that an export would produce."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from ontosub.export.screening import SkippedEdge, screen_changes
from ontosub.export.source import ExportSource
from ontosub.formats import Upload
from ontosub.formats.writers import PatchResult, WriteFailure, describe_edge, find_kgcl_failures, write_changes
from ontosub.ontology import AxiomChange, Edge, Hierarchy, RemoveAxiom
from ontosub.reasoning import JointCheck

ExportFormat = Literal["ontology", "diff", "robot", "kgcl"]


@dataclass(frozen=True)
class Validation:
    """What an export would change, and whether the resulting ontology has a new clash."""

    changes: list[AxiomChange]
    """The changes that the export contains: sorted additions, then sorted removals."""
    added: list[Edge]
    removed: list[Edge]
    """The removals that applying the export really makes."""
    skipped: list[SkippedEdge]
    notes: list[str]
    check: JointCheck
    """The clashes, each with the edges that cause it, and whether the check was complete."""
    patch_result: PatchResult | None
    """The patched documents, for the formats ``ontology`` and ``diff``."""

    @property
    def unchecked_warning(self) -> str:
        """The message to show if no complete reasoner finished, and otherwise an empty string."""
        if self.check.complete:
            return ""
        return " ".join(["The result is unchecked: a clash may have been missed.", *self.check.gaps])


def validate_changes(
    source: Upload | ExportSource, changes: Iterable[AxiomChange], export_format: ExportFormat = "ontology"
) -> Validation:
    """Check the final ontology: `source` after the additions and removals that `export_format` can really make.

    The result does not depend on the order of `changes`.
    """
    source = source if isinstance(source, ExportSource) else ExportSource(source)
    changes = list(changes)
    unwritable: dict[Edge, str] = {}
    while True:  # An unwritable addition can invalidate a removal, so screening is repeated without it.
        screened = screen_changes(source, changes, unwritable)
        patch_result, failures = _try_writing(source, screened.changes, export_format)
        cause_by_change = dict(failures)
        addition_failures = {edge: cause_by_change[c] for edge, c in screened.additions.items() if c in cause_by_change}
        if not addition_failures:
            break
        unwritable |= addition_failures
    removal_failures = {edge: cause_by_change[c] for edge, c in screened.removals.items() if c in cause_by_change}
    notes = screened.notes + [
        f"Could not remove {describe_edge(source.ontology, e)}: {removal_failures[e]}." for e in removal_failures
    ]
    if export_format == "kgcl":
        screened.removals = {edge: change for edge, change in screened.removals.items() if edge not in removal_failures}
    removed_edges = [edge for edge in screened.removals if edge not in removal_failures]
    added_edges = list(screened.additions)
    hierarchy = source.ontology.without_edges(removed_edges).hierarchy.with_edges(*source.get_endpoint_ids(added_edges))
    unentailed_edges = [edge for edge in removed_edges if not _has_indirect_path(source, hierarchy, edge)]
    # If every removed edge still follows, the removals change no entailment and need no new classification.
    check = source.check_additions(added_edges, removed_edges if unentailed_edges else ())
    notes += [
        *_describe_side_effects(source, hierarchy, added_edges, unentailed_edges),
        *(patch_result.notes if patch_result else ()),
    ]
    return Validation(screened.changes, added_edges, removed_edges, screened.skipped, notes, check, patch_result)


def _try_writing(
    source: ExportSource, changes: list[AxiomChange], export_format: ExportFormat
) -> tuple[PatchResult | None, list[WriteFailure]]:
    """Return the patched documents if `export_format` has any, and the `changes` that would not take effect."""
    removals = [change for change in changes if isinstance(change, RemoveAxiom)]
    if export_format == "robot":
        cause = 'a ROBOT template cannot remove an edge, so it is in the column "remove by hand"'
        return None, [WriteFailure(change, cause) for change in removals]
    if export_format == "kgcl":
        imported_axioms = {axiom for module in source.upload.modules[1:] for axiom in module.axioms}
        failures = [WriteFailure(c, "an imported module states it") for c in removals if c.axiom in imported_axioms]
        return None, [*find_kgcl_failures(source.ontology, changes), *failures]
    result = write_changes(source.upload, source.ontology, changes, source.progress)
    return result, result.failures


def _has_indirect_path(source: ExportSource, hierarchy: Hierarchy, edge: Edge) -> bool:
    """Return whether the subject of `edge` reaches its parent in `hierarchy` through another parent."""
    if not (endpoint_ids := source.ontology.get_endpoint_ids(edge)):
        return False
    subject, parent = endpoint_ids
    return any(parent in hierarchy.get_ancestors(other) for other in hierarchy.get_parents(subject) if other != parent)


def _describe_side_effects(
    source: ExportSource, hierarchy: Hierarchy, added: Iterable[Edge], unentailed_edges: Iterable[Edge]
) -> Iterator[str]:
    ontology = source.ontology
    for edge in filter(ontology.get_endpoint_ids, unentailed_edges):
        yield f"Removing {describe_edge(ontology, edge)}, although no remaining parent is stated to lie below it."
    for edge in added:
        if _has_indirect_path(source, hierarchy, edge):
            yield f"Adding {describe_edge(ontology, edge)}, although it follows from other accepted edges."
