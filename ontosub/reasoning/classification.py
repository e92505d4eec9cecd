"""The inferred hierarchy of an ontology, and vectorized checks of edges against it."""

import threading
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import ArrayLike, NDArray

from ontosub.atomic import open_atomic
from ontosub.errors import OntoSubError
from ontosub.ontology import Edge, Hierarchy, Ids, Ontology
from ontosub.reasoning.disjointness import Disjointness
from ontosub.reasoning.locality import ModuleExtractor
from ontosub.reasoning.reachability import Mask, Reachability, encode_pairs
from ontosub.reasoning.status import Status
from ontosub.reasoning.tableau import Rules
from ontosub.reasoning.transitive_reduction import compute_direct_edges


class ReasoningError(OntoSubError):
    """A reasoner is unavailable, or a saved classification cannot be read."""


_STORED_FIELD_NAMES = {
    "entity_count": "entities",
    "node_count": "nodes",
    "subject_ids": "subjects",
    "parent_ids": "parents",
    "disjoint_groups": "disjoint",
    "unsatisfiable_ids": "unsatisfiable",
    "needs_tableau": "deep",
    "is_complete": "finished",
}


class ClassificationData(msgspec.Struct, frozen=True, kw_only=True, rename=_STORED_FIELD_NAMES):
    """The serializable part of a `Classification`."""

    entity_count: int
    node_count: int
    """The entities, followed by the deprecated classes and the individuals that are not entities."""
    subject_ids: list[int]
    parent_ids: list[int]
    """With `subject_ids`, a graph whose transitive closure is the entailed hierarchy."""
    disjoint_groups: list[tuple[int, ...]] = []
    unsatisfiable_ids: list[int] = []
    """Classes and individuals. Their descendants are unsatisfiable too."""
    needs_tableau: bool = False
    """Whether the axioms can entail more about an edge than the graph and `disjoint_groups` do."""
    can_clash: bool = False
    """False if no edge can cause a contradiction."""
    is_complete: bool = True
    """False if the step limit was reached, so that the graph may lack entailed edges."""
    summary: tuple[str, ...] = ()


class Classification:
    """The entailed hierarchy of `ontology`.

    Methods take candidate edges as two arrays of entity ids, `subjects` and `parents`, each of shape (edges,), and
    `accepted` edges as `Edge` objects.
    """

    def __init__(self, ontology: Ontology, data: ClassificationData, rules: Rules | None = None) -> None:
        self.ontology = ontology
        self.data = data
        self.subsumptions = Hierarchy(data.node_count, data.subject_ids, data.parent_ids)
        self._rules, self._rules_lock = rules, threading.Lock()

    @property
    def summary(self) -> tuple[str, ...]:
        """Sentences that state which reasoner ran, and which axioms it did not fully use."""
        return self.data.summary

    @cached_property
    def closure(self) -> Reachability:
        """The reflexive, transitive closure of `subsumptions`."""
        return Reachability(self.subsumptions)

    @property
    def unsatisfiable_mask(self) -> Mask:
        """Whether each node is an unsatisfiable class or an inconsistent individual. Shape: (nodes,)."""
        return self._disjointness.unsatisfiable_mask

    @cached_property
    def unsatisfiable(self) -> Ids:
        """The ids of the unsatisfiable classes."""
        return np.flatnonzero(self.unsatisfiable_mask[: self.ontology.class_count]).astype(np.int32)

    @property
    def is_mostly_unsatisfiable(self) -> bool:
        """Whether most classes are unsatisfiable, in which case they still get suggestions."""
        return 2 * len(self.unsatisfiable) > self.ontology.class_count

    @cached_property
    def inferred(self) -> Hierarchy:
        """The direct edges that are entailed but not asserted, without cycles and unsatisfiable classes."""
        return compute_direct_edges(self.ontology, self.subsumptions, self.closure, self._excluded_mask)

    @cached_property
    def hierarchy(self) -> Hierarchy:
        """The asserted edges and the inferred ones."""
        return self.ontology.hierarchy.with_edges(*self.inferred.edges)

    @cached_property
    def module_extractor(self) -> ModuleExtractor:
        """The bottom-locality index of the ontology's axioms."""
        return ModuleExtractor(self.ontology.axioms)

    def statuses(self, subjects: ArrayLike, parents: ArrayLike, accepted: Iterable[Edge] = ()) -> NDArray[np.int8]:
        """Return the `Status` of each edge on top of `accepted`, from the hierarchy and named disjointness."""
        return self._compute_statuses(*_to_id_arrays(subjects, parents), self._get_ids(accepted))

    def admit(self, subjects: ArrayLike, parents: ArrayLike, accepted: Iterable[Edge] = ()) -> NDArray[np.int8]:
        """Return the `Status` of each edge on top of `accepted` and of the earlier edges that are OK."""
        (subject_ids, parent_ids), accepted_ids = _to_id_arrays(subjects, parents), self._get_ids(accepted)
        statuses = self._compute_statuses(subject_ids, parent_ids, accepted_ids)

        def extend_accepted(rows: NDArray[np.intp]) -> tuple[Ids, Ids]:
            return np.append(accepted_ids[0], subject_ids[rows]), np.append(accepted_ids[1], parent_ids[rows])

        rows = np.flatnonzero(statuses == Status.OK)
        if len(rows) < 2:
            return statuses
        for row in rows[self._find_interacting_edges(subject_ids[rows], parent_ids[rows], extend_accepted(rows))]:
            earlier_edges = extend_accepted(np.flatnonzero(statuses[:row] == Status.OK))
            statuses[row] = self._compute_statuses(subject_ids[[row]], parent_ids[[row]], earlier_edges)[0]
        return statuses

    def find_new_unsatisfiable(self, subject_id: int, parent_id: int, accepted: Sequence[Edge]) -> int | None:
        """Return an entity that an edge puts under disjoint or unsatisfiable classes, the subject if possible."""
        before = self._disjointness.with_edges(*self._get_ids(accepted))
        after = self._disjointness.with_edges(*self._get_ids([*accepted, self.ontology.edge(subject_id, parent_id)]))
        is_new = after.find_conflicts() & ~before.find_conflicts()
        if is_new[subject_id] or self.unsatisfiable_mask[parent_id]:
            return subject_id
        entity_ids = self.closure.order[(is_new & ~self.unsatisfiable_mask)[self.closure.order]]
        return next(iter(entity_ids[entity_ids < len(self.ontology.entities)].tolist()), None)

    def redundant(self, subject: int, parent: int, accepted: Iterable[Edge] = ()) -> Ids:
        """Return the asserted, non-deprecated parents of `subject` that subsume its new `parent`."""
        return self.redundancies([subject], [parent], accepted)[1]

    def redundancies(self, subjects: ArrayLike, parents: ArrayLike, accepted: Iterable[Edge] = ()) -> tuple[Ids, Ids]:
        """Vectorize `redundant`: return sorted indexes into `subjects`, and a redundant parent id for each."""
        subject_ids, parent_ids = _to_id_arrays(subjects, parents)
        rows, old_parent_ids = self.ontology.hierarchy.parent_matrix[subject_ids].nonzero()
        closure = self.closure.with_edges(*self._get_ids(accepted))
        is_redundant = closure.is_subsumed(parent_ids[rows], old_parent_ids) & (old_parent_ids != parent_ids[rows])
        return rows[is_redundant], old_parent_ids[is_redundant]

    def implications(self, subjects: ArrayLike, parents: ArrayLike) -> tuple[Ids, Ids]:
        """Return two arrays of edge indexes, such that the edge in the first entails the edge in the second.

        It does if its subject subsumes the other subject and its parent is subsumed by the other parent. Of two
        equivalent edges only the earlier counts as entailing, so the result is acyclic.
        """
        subject_ids, parent_ids = _to_id_arrays(subjects, parents)
        components, chunks = self.closure.components, []
        # In a deep hierarchy most subjects are related, so the pairs are generated in chunks.
        for rows in np.array_split(np.arange(len(subject_ids)), len(subject_ids) // 500 + 1):
            conclusions, columns = self.closure.compute_subsumption_matrix(subject_ids, subject_ids[rows]).nonzero()
            pairs = np.stack([rows[columns], conclusions]).astype(np.int32)
            pairs = pairs[:, self.closure.is_subsumed(*parent_ids[pairs])]
            is_mutual = np.equal(*components[subject_ids[pairs]]) & np.equal(*components[parent_ids[pairs]])
            chunks.append(pairs[:, ~is_mutual | np.less(*pairs)])
        premises, conclusions = np.hstack(chunks)
        return premises, conclusions

    @contextmanager
    def lock_rules(self) -> Iterator[Rules]:
        """Lock and yield the tableau's rules, which are compiled on first use and mutated by queries."""
        with self._rules_lock:
            self._rules = self._rules or Rules(self.ontology)
            yield self._rules

    def get_id_pairs(self, edges: Iterable[Edge]) -> list[tuple[int, int]]:
        """Return the subject and parent ids of those `edges` whose endpoints are entities."""
        return [pair for edge in edges if (pair := self.ontology.get_endpoint_ids(edge))]

    def save(self, path: Path) -> None:
        """Write the classification to `path` atomically."""
        with open_atomic(path) as file:
            file.write(zlib.compress(msgspec.msgpack.encode(self.data), 1))  # zlib adds a checksum.

    @classmethod
    def load(cls, path: Path, ontology: Ontology) -> Classification:
        """Read the classification of `ontology` that `save` wrote to `path`. No reasoner runs."""
        try:
            data = msgspec.msgpack.decode(zlib.decompress(path.read_bytes()), type=ClassificationData)
        except (OSError, zlib.error, msgspec.DecodeError) as error:
            raise ReasoningError(f"The saved classification {path.name} cannot be read: {error}") from error
        if data.entity_count != len(ontology.entities):
            raise ReasoningError(f"The saved classification {path.name} belongs to another ontology.")
        return cls(ontology, data)

    @cached_property
    def _disjointness(self) -> Disjointness:
        is_unsatisfiable = self.closure.find_descendants(np.array(self.data.unsatisfiable_ids, np.int32))
        return Disjointness(self.subsumptions, self.data.disjoint_groups, self.closure.order, is_unsatisfiable)

    @cached_property
    def _excluded_mask(self) -> Mask:
        return self.unsatisfiable_mask & (not self.is_mostly_unsatisfiable)

    def _get_ids(self, edges: Iterable[Edge]) -> tuple[Ids, Ids]:
        id_pairs = np.array(self.get_id_pairs(edges), np.int32).reshape(-1, 2)
        return id_pairs[:, 0], id_pairs[:, 1]

    def _compute_statuses(self, subject_ids: Ids, parent_ids: Ids, added: tuple[Ids, Ids]) -> NDArray[np.int8]:
        closure = self.closure.with_edges(*added)
        statuses = np.full(len(subject_ids), Status.OK, np.int8)
        has_unsatisfiable_parent = self.unsatisfiable_mask[parent_ids] & ~self.unsatisfiable_mask[subject_ids]
        is_clashing = self._disjointness.with_edges(*added).find_clashes(subject_ids, parent_ids)
        statuses[has_unsatisfiable_parent | is_clashing] = Status.UNSATISFIABLE
        statuses[closure.is_subsumed(parent_ids, subject_ids)] = Status.CYCLE
        statuses[closure.is_subsumed(subject_ids, parent_ids) | self._excluded_mask[subject_ids]] = Status.ENTAILED
        return statuses

    def _find_interacting_edges(self, subject_ids: Ids, parent_ids: Ids, added: tuple[Ids, Ids]) -> Mask:
        """Return a mask of the edges whose status can depend on the other edges in `added`."""
        closure = self.closure.with_edges(*added)
        rows, direct_parent_ids = self.subsumptions.with_edges(*added).parent_matrix[subject_ids].nonzero()
        is_on_path = closure.is_subsumed(direct_parent_ids, parent_ids[rows])
        path_counts = np.bincount(rows[is_on_path], minlength=len(subject_ids))
        is_duplicate = np.ones(len(subject_ids), bool)
        is_duplicate[np.unique(encode_pairs(subject_ids, parent_ids), return_index=True)[1]] = False
        is_clashing = self._disjointness.with_edges(*added).find_clashes(subject_ids, parent_ids)
        return (path_counts > 1) | is_duplicate | closure.is_subsumed(parent_ids, subject_ids) | is_clashing


def _to_id_arrays(subjects: ArrayLike, parents: ArrayLike) -> tuple[Ids, Ids]:
    return np.asarray(subjects, np.int32), np.asarray(parents, np.int32)
