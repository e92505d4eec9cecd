"""The checks that an edge must pass before a reviewer can accept it."""

from collections.abc import Collection, Sequence
from functools import lru_cache

import numpy as np

from ontosub.ontology import Edge, Ontology
from ontosub.reasoning import Classification, Status, explain_edge, screen

_ACCEPTABLE_STATUSES = (Status.OK, Status.CONFINING)
# The run has checked each suggestion alone and the export checks the whole set, so these timeouts (seconds) are short.
_SUGGESTED_EDGE_TIMEOUT, _CHOSEN_EDGE_TIMEOUT = 0.02, 0.3
_EXPLANATION_TIMEOUT = 0.5
_MAX_EXPLANATIONS = 10
"""Further refusals in one batch state only their status."""


class EdgeChecker:
    """Checks edges against a `classification`. The edges in `suggested_edges` have already been checked alone."""

    def __init__(self, classification: Classification, suggested_edges: Collection[Edge]) -> None:
        self._classification, self._ontology, self._suggested_edges = (
            classification,
            classification.ontology,
            suggested_edges,
        )
        self.get_statuses = lru_cache(maxsize=8)(self._compute_statuses)
        self._get_explanation = lru_cache(maxsize=8 * _MAX_EXPLANATIONS)(self._compute_explanation)

    def find_refusals(
        self, edges: Sequence[Edge], accepted_edges: tuple[Edge, ...], root_iris: Collection[str]
    ) -> dict[Edge, str]:
        """Return why each of `edges` cannot be accepted after `accepted_edges` and the edges before it."""
        refusals = {edge: reason for edge in edges if (reason := self._check_terms(edge, root_iris))}
        remaining_edges = tuple(dict.fromkeys(edge for edge in edges if edge not in refusals))
        admitted_edges = list(accepted_edges)
        for edge, status in zip(
            remaining_edges, self.get_statuses(remaining_edges, accepted_edges) if remaining_edges else (), strict=True
        ):
            if status in _ACCEPTABLE_STATUSES:
                admitted_edges.append(edge)
            else:
                explanation = len(refusals) < _MAX_EXPLANATIONS and self._get_explanation(edge, tuple(admitted_edges))
                refusals[edge] = explanation or status.sentence
        return refusals

    def _compute_explanation(self, edge: Edge, accepted_edges: tuple[Edge, ...]) -> str | None:
        """Name the classes, axioms and `accepted_edges` edges that entail or contradict `edge`. None on timeout."""
        clash = explain_edge(self._classification, edge, accepted_edges, time_limit=_EXPLANATION_TIMEOUT)
        return clash.message if clash else None

    def _check_terms(self, edge: Edge, root_iris: Collection[str]) -> str | None:
        """Return the reason to refuse `edge` that needs no reasoner, if there is one."""
        if not (ids := self._ontology.get_endpoint_ids(edge)):
            return describe_missing_term(self._ontology, edge)
        subject, parent = (self._ontology.entities[entity_id] for entity_id in ids)
        if edge in self._ontology.excluded_edges:
            return f"The file rules out “{parent.label}” as a parent of “{subject.label}” with excluded_subClassOf."
        if not subject.own and edge not in self._suggested_edges:
            return f"“{subject.label}” is an imported term, so its parents belong in its own ontology."
        if edge.relation == "subclass" and edge.subject in root_iris:
            return f"“{subject.label}” is marked as a root. Remove that mark under Isolated entities first."
        return None

    def _compute_statuses(self, edges: tuple[Edge, ...], accepted_edges: tuple[Edge, ...]) -> list[Status]:
        """Check each edge by the hierarchy after the edges before it, and by all axioms after `accepted_edges`."""
        subject_ids, parent_ids = np.array([self._ontology.get_endpoint_ids(edge) for edge in edges]).T
        statuses = self._classification.admit(subject_ids, parent_ids, accepted_edges)
        is_admitted = statuses == Status.OK
        is_suggested = len(edges) == 1 and edges[0] in self._suggested_edges
        timeout = _SUGGESTED_EDGE_TIMEOUT if is_suggested else _CHOSEN_EDGE_TIMEOUT
        if self._classification.data.needs_tableau and is_admitted.any():
            result = screen(
                self._classification,
                subject_ids[is_admitted],
                parent_ids[is_admitted],
                accepted_edges,
                time_limit=timeout,
            )
            statuses[is_admitted] = result.statuses
        return [Status(status) for status in statuses]


def describe_missing_term(ontology: Ontology, edge: Edge) -> str:
    """Name the term of `edge` that is obsolete in `ontology` or absent from it."""
    iri = edge.subject if edge.parent in ontology.class_ids else edge.parent
    return f"{iri} is {'obsolete' if iri in ontology.deprecated else 'not in the ontology'}."
