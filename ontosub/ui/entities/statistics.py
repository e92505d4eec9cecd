"""Derived data about the entities of a review: their branches, isolation and predicted parents."""

from collections import defaultdict
from collections.abc import Iterable
from enum import StrEnum
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from ontosub.analysis.branches import select_top_branches
from ontosub.analysis.isolated import IsolatedEntity, IsolationKind, find_isolated
from ontosub.embeddings.neighbors import Vectors, center_and_normalize
from ontosub.ontology import Ids
from ontosub.proposals import MissingParent
from ontosub.review.queue import Queue, ReviewStatus
from ontosub.storage.project_review import ProjectReview
from ontosub.ui.entities.coloring import Coloring, color_by_superclass, format_plot_label

CANDIDATE_COUNT = 6
"""The number of ranked parents or children that are displayed for an entity."""


class PlacementSource(StrEnum):
    """The origin of the parents that are displayed for an entity."""

    NONE = ""
    SUGGESTED = "Suggested"
    WEAK = "Weak guess"
    INFERRED = "Inferred"
    ACCEPTED = "Accepted"


class Placement(NamedTuple):
    """The accepted or inferred parents of an entity, or else its best candidate parent."""

    parent_ids: tuple[int, ...] = ()
    source: PlacementSource = PlacementSource.NONE
    score: float | None = None


class EntityStatistics:
    """Shared by all browser sessions. Values that depend only on the run are cached."""

    def __init__(self, review: ProjectReview) -> None:
        self.review, self.ontology = review, review.ontology
        self.hierarchy = review.run.classification.hierarchy
        self._find_isolated = lru_cache(4)(lambda roots: find_isolated(self.ontology, self.hierarchy, roots=roots))
        self._list_candidates = cache(review.run.parents_of)

    @cached_property
    def branch_coloring(self) -> Coloring:
        """The top branch of each entity in the inferred hierarchy."""
        return color_by_superclass(self.ontology, self.hierarchy, select_top_branches(self.hierarchy))

    @cached_property
    def hover_texts(self) -> np.ndarray:
        """The label of each entity, escaped for Plotly, with shape (entities,)."""
        return np.array([format_plot_label(entity.label) for entity in self.ontology.entities], object)

    @cached_property
    def unit_vectors(self) -> Vectors:
        """The run's first embedding, centered and normalized, with shape (entities, dimensions)."""
        return center_and_normalize(next(iter(self.review.run.vectors.values())))

    def get_label(self, entity_id: int) -> str:
        """Return the label of `entity_id`."""
        return self.ontology.entities[entity_id].label

    def get_labels(self, entity_ids: Iterable[int]) -> list[str]:
        """Return the labels of `entity_ids`."""
        return list(map(self.get_label, entity_ids))

    def format_edges(self, subject_ids: Ids, parent_ids: Ids) -> np.ndarray:
        """Return a Plotly hover text for each edge from `subject_ids` (edges,) to `parent_ids` (edges,)."""
        return self.hover_texts[subject_ids] + " → " + self.hover_texts[parent_ids]

    def list_root_ids(self) -> list[int]:
        """Return the ids of the classes that are marked as roots, sorted by label."""
        class_ids = self.ontology.class_ids
        return sorted(
            (class_ids[iri] for iri in self.review.get_queue().root_iris if iri in class_ids), key=self.get_label
        )

    def list_parentless(self) -> list[IsolatedEntity]:
        """Return the ontology's own entities that have no asserted parent and are not marked as roots."""
        return self._find_isolated(self.review.get_queue().root_iris)

    def list_isolated_ids(self) -> Ids:
        """Return the ids of the entities that are in no asserted edge, and have no accepted or inferred parent."""
        kinds = IsolationKind.ISOLATED, IsolationKind.UNTYPED
        ids = [item.entity_id for item in self.list_parentless() if item.kind in kinds and not item.inferred_parent_ids]
        accepted_ids = [self.review.get_endpoint_ids(edge)[0] for edge in self.review.get_queue().accepted_edges]
        return np.setdiff1d(ids, accepted_ids).astype(np.int32)

    def list_open_rows(self, subject_ids: Ids | None = None) -> np.ndarray:
        """Return the indexes of the open queue rows by descending score: all, or those of `subject_ids`."""
        queue = self.review.get_queue()
        rows = queue.order[queue.statuses[queue.order] == ReviewStatus.OPEN]
        return rows if subject_ids is None else rows[np.isin(queue.rows.subjects[rows], subject_ids)]

    def get_placements(self, entity_ids: Ids) -> list[Placement]:
        """Return, for each of `entity_ids`, its accepted parents, or else its best open candidate."""
        queue = self.review.get_queue()
        subject_ids, parent_ids = queue.rows.subjects.tolist(), queue.rows.parents.tolist()
        placements: dict[int, Placement] = {}
        for row in self.list_open_rows(entity_ids)[::-1].tolist():
            source = PlacementSource.WEAK if queue.rows.suggestions[row].weak else PlacementSource.SUGGESTED
            placements[subject_ids[row]] = Placement((parent_ids[row],), source, float(queue.scores[row]))
        accepted_parent_ids: dict[int, tuple[int, ...]] = defaultdict(tuple)
        for subject_id, parent_id in map(self.review.get_endpoint_ids, queue.accepted_edges):
            accepted_parent_ids[subject_id] += (parent_id,)
            placements[subject_id] = Placement(accepted_parent_ids[subject_id], PlacementSource.ACCEPTED)
        return [placements.get(id_) or self._predict_placement(queue, id_) for id_ in entity_ids.tolist()]

    def _predict_placement(self, queue: Queue, entity_id: int) -> Placement:
        """Return the best open candidate outside `queue`, if `entity_id` has no parent."""
        if not len(self.hierarchy.get_parents(entity_id)):
            for candidate in self._list_candidates(entity_id, CANDIDATE_COUNT):
                if queue.get_status(MissingParent(candidate.edge).key) == ReviewStatus.OPEN:
                    parent_id = self.ontology.class_ids[candidate.edge.parent]
                    return Placement((parent_id,), PlacementSource.WEAK, candidate.score)
        return Placement()
