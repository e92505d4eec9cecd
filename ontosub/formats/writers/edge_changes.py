"""The is-a axioms among a list of changes, deduplicated and sorted so that output never depends on input order."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ontosub.formats.writers.provenance import AxiomAnnotation, build_provenance
from ontosub.ontology import AddAxiom, AxiomChange, Edge, RemoveAxiom

UNSUPPORTED_AXIOM_CAUSE = "only is-a axioms between named terms can be written"


class EdgeAddition(NamedTuple):
    """An edge to add, its provenance, and the removed edges whose annotations it inherits."""

    edge: Edge
    provenance: list[AxiomAnnotation]
    replaced_edges: list[Edge]


class EdgeChanges:
    """An index of the is-a axioms in `changes`. Other axioms are ignored.

    Attributes:
        additions: The edges to add, sorted. Of duplicates, the one with the greatest contributor and date is used.
        removals: The edges to remove, sorted. Each maps to the added edge that replaces it, or to None.
        by_subject: The additions of each subject, in sorted order. The list is empty if it has only removals.
    """

    def __init__(self, changes: Sequence[AxiomChange]) -> None:
        additions = [change for change in changes if isinstance(change, AddAxiom)]
        additions.sort(key=lambda addition: (addition.contributor, str(addition.date or "")))
        added = {e: EdgeAddition(e, build_provenance(a), []) for a in additions if (e := Edge.from_axiom(a.axiom))}
        candidates: dict[Edge, set[Edge | None]] = defaultdict(set)
        for change in changes:
            if isinstance(change, RemoveAxiom) and (edge := Edge.from_axiom(change.axiom)):
                candidates[edge].add(Edge.from_axiom(change.replacement) if change.replacement else None)
        self.additions = [added[edge] for edge in sorted(added)]
        self.removals: dict[Edge, Edge | None] = {}
        for old in sorted(candidates):
            replacements = (
                e for e in candidates[old] if e in added and (e.subject, e.relation) == (old.subject, old.relation)
            )
            self.removals[old] = replacement = min(replacements, default=None)
            if replacement:
                added[replacement].replaced_edges.append(old)
        subjects = sorted({edge.subject for edge in (*added, *self.removals)})
        self.by_subject: dict[str, list[EdgeAddition]] = {subject: [] for subject in subjects}
        for addition in self.additions:
            self.by_subject[addition.edge.subject].append(addition)
