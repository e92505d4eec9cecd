"""Typed facts that support a proposal. They become sentences only for display."""

from msgspec import Struct

from ontosub.ontology import Ontology

_TEMPLATES = {
    "rewrite_rule": "Same pattern as {counts[0]:,} existing edges, such as {0} under {1}.",
    "rewrite_example": "The names differ as in the existing edge {0} under {1}.",
    "ends_label": "Its name ends with a name of the parent.",
    "in_label": "Its name contains a name of the parent.",
    "in_synonym": "One of its synonyms contains a name of the parent.",
    "shared_words": "Its name has {counts[0]} of the {counts[1]} words in the parent's name.",
    "starts_definition": "Its definition opens with a name of the parent.",
    "in_definition": "Its definition mentions a name of the parent.",
    "in_note": "One of its annotations mentions the parent.",
    "grandparent": "Its child {0} is also under {1}, which has this parent.",
    "next_identifier": "Its identifier directly follows the parent's.",
    "same_filler": "Both are linked by “{relation}” to {0}.",
    "general_filler": "It is linked by “{relation}” to {0}, and the parent to the more general {1}.",
    "parallel_link": "{0} is linked to it by “{relation}”, and lies under {1}, which is linked to the parent.",
    "genus": "Its logical definition names the parent.",
    "covering": "The parent's axioms list it as a member.",
    "refinement": "The parent is a more specific kind of its present parent, {0}.",
}
_PEER_GROUPS = {
    "similar_terms": "the {}most similar terms",
    "siblings": "its {}siblings",
    "children": "its {}children",
    "disjoint_classes": "the {}classes declared disjoint with it",
    "adjacent_by_iri": "the {}placed terms nearest to it by identifier",
    "adjacent_by_label": "the {}placed terms nearest to it by name",
}
"""The kinds that count how many members of a group have the parent. Their `counts` are that number and the total."""


class Evidence(Struct, frozen=True, array_like=True, gc=False):
    """One fact that a curator can verify in the ontology."""

    kind: str
    """A key of `_TEMPLATES` or `_PEER_GROUPS`."""
    entities: tuple[str, ...] = ()
    """The IRIs that the fact cites."""
    counts: tuple[int, ...] = ()
    relation: str = ""
    """The label of the property that the fact cites."""

    @property
    def single_peer(self) -> str | None:
        """The IRI of the cited entity, if it is the only member of its peer group that has the parent."""
        return self.entities[0] if self.kind in _PEER_GROUPS and self.counts[0] == 1 else None

    def format_sentence(self, ontology: Ontology) -> str:
        """Return the fact as plain text, with the labels of `ontology`."""
        ids = (
            ontology.class_ids[iri] if iri in ontology.class_ids else ontology.individual_ids[iri]
            for iri in self.entities
        )
        labels = [f"“{ontology.entities[i].label}”" for i in ids]
        if self.kind in _TEMPLATES:
            return _TEMPLATES[self.kind].format(*labels, counts=self.counts, relation=self.relation)
        group = _PEER_GROUPS[self.kind]
        if self.single_peer:
            return f"{labels[0]} has this parent, and is among {group.format('')}."
        return f"{self.counts[0]} of {group.format(f'{self.counts[1]} ')} have this parent, such as {labels[0]}."
