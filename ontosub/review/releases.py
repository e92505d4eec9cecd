"""Maps recorded actions to a later release, in which some of their terms have been replaced."""

from collections.abc import Collection, Iterator, Mapping
from functools import cached_property

from msgspec import structs

from ontosub.ontology import Edge, Ontology
from ontosub.review.actions import Action, Decision, RootMark


class Release:
    """An ontology, with the `replacements` of the deprecated terms of all of the project's releases."""

    def __init__(self, ontology: Ontology, replacements: Mapping[str, Collection[str]]) -> None:
        self._ontology, self._replacements = ontology, replacements

    @cached_property
    def obsolete_parents(self) -> dict[str, list[str]]:
        """The IRIs of the deprecated classes that are asserted parents of each subject."""
        parents: dict[str, list[str]] = {}
        for edge in map(Edge.from_axiom, self._ontology.axioms if self._ontology.deprecated else ()):
            if edge and edge.parent in self._ontology.deprecated:
                parents.setdefault(edge.subject, []).append(edge.parent)
        return parents

    def is_asserted(self, edge: Edge) -> bool:
        """Return whether the ontology states `edge`, whose parent may be deprecated."""
        if ids := self._ontology.get_endpoint_ids(edge):
            return ids[1] in self._ontology.hierarchy.get_parents(ids[0])
        return edge.parent in self.obsolete_parents.get(edge.subject, ())

    def map_action(self, action: Action) -> Action:
        """Return `action` in the terms of this release."""
        decisions = tuple(
            mapped_decision for decision in action.decisions for mapped_decision in self.map_decision(decision)
        )
        root_marks = tuple(RootMark(self._resolve_class(mark.iri), mark.is_root) for mark in action.root_marks)
        return structs.replace(action, decisions=decisions, root_marks=root_marks)

    def map_decision(self, decision: Decision) -> Iterator[Decision]:
        """Yield `decision` in the terms of this release, or unchanged if a term has no replacement.

        If a term was split, a rejection applies to each replacement. Any other decision stays unchanged,
        because it is unknown which replacement it refers to.
        """
        proposal = decision.proposal
        edges = self._ontology.resolve_edge(proposal.edge, self._replacements)
        if len(edges) == 1 or (edges and decision.verdict == "rejected"):
            for edge in edges:
                key = structs.replace(proposal, edge=edge).key
                yield structs.replace(decision, key=key, replaces=self._map_replaced_parents(edge, decision))
        else:
            yield decision

    def _map_replaced_parents(self, edge: Edge, decision: Decision) -> tuple[str, ...]:
        """Follow merges of the parents in `decision.replaces`. The parent of `edge` never replaces itself."""
        iris = (
            iri if self.is_asserted(structs.replace(edge, parent=iri)) else self._resolve_class(iri)
            for iri in decision.replaces
        )
        return tuple(dict.fromkeys(iri for iri in iris if iri != edge.parent))

    def _resolve_class(self, iri: str) -> str:
        """Return the replacement of `iri` if it has exactly one, and otherwise `iri`."""
        replacements = self._ontology.resolve_replacements(iri, self._replacements)
        return replacements[0] if len(replacements) == 1 else iri
