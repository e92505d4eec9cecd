"""The ontology that changes are applied to, with cached reasoning results."""

from collections.abc import Collection
from functools import cached_property

import numpy as np

from ontosub.formats import Upload, read
from ontosub.formats.parsers.vocabulary import OBO
from ontosub.ontology import Edge, Ontology
from ontosub.progress import Progress, ignore_progress
from ontosub.reasoning import Classification, JointCheck, check_together, classify

_TERMS_MERGED = OBO + "IAO_0000227"


class ExportSource:
    """An upload and what it entails. Exports of several formats share the reasoning if they share one instance.

    Args:
        upload: The user's files.
        ontology: The result of reading `upload`, if it is available.
        classification: The classification of `ontology`, if it is available.
        progress: The callback for reading, reasoning and writing.
    """

    def __init__(
        self,
        upload: Upload,
        ontology: Ontology | None = None,
        classification: Classification | None = None,
        progress: Progress = ignore_progress,
    ) -> None:
        self.upload, self.progress = upload, progress
        self.ontology = ontology or read(upload, progress=progress)
        self._classifications: dict[frozenset[Edge], Classification] = {}
        self._checks: dict[tuple[frozenset[Edge], frozenset[Edge]], JointCheck] = {}
        if classification:
            self._classifications[frozenset()] = classification

    @cached_property
    def asserted_edges(self) -> frozenset[Edge]:
        """The is-a edges that the upload asserts, including those with a deprecated term."""
        return frozenset(filter(None, map(Edge.from_axiom, self.ontology.axioms)))

    def resolve_merged_ids(self, edge: Edge) -> Edge:
        """Return `edge` with each merged id, such as an ``alt_id``, replaced by the IRI of its term."""
        subject, parent = (self._term_by_merged_id.get(iri, iri) for iri in (edge.subject, edge.parent))
        return Edge(subject, parent, edge.relation)

    def find_entailed(self, edges: Collection[Edge], added: Collection[Edge], removed: Collection[Edge]) -> set[Edge]:
        """Return those of `edges` that follow from the ontology with `added` and without `removed`."""
        candidates = [edge for edge in edges if edge not in added and self.ontology.get_endpoint_ids(edge)]
        # Entailment is monotonic, so the classification without `removed` is needed only for the first pass's results.
        for excluded_edges in (frozenset[Edge](), frozenset(removed)):
            if candidates:
                closure = self._classify_without(excluded_edges).closure.with_edges(*self.get_endpoint_ids(added))
                is_entailed = closure.is_subsumed(*self.get_endpoint_ids(candidates))
                candidates = [candidates[index] for index in np.flatnonzero(is_entailed)]
        return {*candidates, *(edge for edge in edges if edge in added)}

    def check_additions(self, added: Collection[Edge], removed: Collection[Edge]) -> JointCheck:
        """Find the clashes that `added` causes in the ontology without `removed`."""
        if not added:  # A removal cannot cause a clash.
            return JointCheck((), True, ())
        key = frozenset(added), frozenset(removed)
        if key not in self._checks:
            classification = self._classify_without(key[1])
            self._checks[key] = check_together(
                classification.ontology, sorted(added), classification=classification, progress=self.progress
            )
        return self._checks[key]

    def get_endpoint_ids(self, edges: Collection[Edge]) -> np.ndarray:
        """Return the subject ids and the parent ids of `edges` as an array of shape (2, edges with live terms)."""
        return np.array(list(filter(None, map(self.ontology.get_endpoint_ids, edges))), np.int32).reshape(-1, 2).T

    @cached_property
    def _term_by_merged_id(self) -> dict[str, str]:
        """A deprecated IRI is a merged id if it has no annotation, or if its obsolescence reason says so."""
        annotations = [a for a in self.ontology.annotations if a.subject in self.ontology.deprecated]
        obsolete_iris = {a.subject for a in annotations} - {a.subject for a in annotations if a.value == _TERMS_MERGED}
        merged_ids = self.ontology.deprecated.keys() - obsolete_iris
        successors = {iri: self.ontology.resolve_replacements(iri) for iri in merged_ids}
        return {iri: terms[0] for iri, terms in successors.items() if len(terms) == 1}

    def _classify_without(self, removed: frozenset[Edge]) -> Classification:
        if removed not in self._classifications:
            ontology = self.ontology.without_edges(removed) if removed else self.ontology
            self._classifications[removed] = classify(ontology, progress=self.progress)
        return self._classifications[removed]
