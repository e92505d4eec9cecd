"""Parents for a term that is not in the ontology.

The term is added to a small module of the most similar classes, and ranked there as a parentless class. The cost is
therefore independent of the size of the ontology.
"""

import numpy as np
from msgspec import structs
from numpy.typing import NDArray

from ontosub.ontology import Edge, Entity, Hierarchy, Ontology
from ontosub.ontology.words import tokenize_label, tokenize_text
from ontosub.proposals.evidence_collector import collect_evidence
from ontosub.ranking.corpus.corpus import Corpus
from ontosub.ranking.corpus.hierarchy_statistics import HierarchyStatistics
from ontosub.ranking.corpus.index import CorpusIndex
from ontosub.ranking.corpus.texts import compute_idf, stem_word
from ontosub.ranking.default.network import Network
from ontosub.ranking.default.ranker import DefaultRanker
from ontosub.ranking.kernels import build_matrix, normalize_l1, normalize_l2, scale_columns
from ontosub.suggestion import Suggestion

_SEED_CLASS_COUNT = 700
_MAX_MODULE_SIZE = 1500
_IDENTIFIER_KINDS = "next_identifier", "adjacent_by_iri"


class NewTermRanker:
    """Ranks with `network`, from a TF-IDF index of the labels of `ontology` and its `vectors` (entities, dim)."""

    def __init__(self, ontology: Ontology, hierarchy: Hierarchy, vectors: NDArray, network: Network) -> None:
        self._ontology, self._hierarchy, self._vectors, self._network = ontology, hierarchy, vectors, network
        self._word_ids: dict[str, int] = {}
        entries = [
            (row, self._word_ids.setdefault(stem_word(word), len(self._word_ids)))
            for row, entity in enumerate(ontology.entities[: ontology.class_count])
            for word in tokenize_label(entity.label)
        ]
        rows, columns = np.array(entries, np.int32).reshape(-1, 2).T
        bags = build_matrix(rows, columns, 1.0, (ontology.class_count, len(self._word_ids)))
        self._idf = compute_idf(bags)
        self._labels = normalize_l2(scale_columns(bags, self._idf))
        self._word_vectors = normalize_l1(bags.T.tocsr()) @ vectors[: ontology.class_count]

    def rank_parents(self, label: str, definition: str, count: int) -> list[Suggestion]:
        """Return the top `count` parents for a class with `label` and `definition`."""
        label_ids, definition_ids = (
            self._get_word_ids(tokenize_label(label)),
            self._get_word_ids(tokenize_text(definition)),
        )
        query = np.zeros(len(self._word_ids), np.float32)
        query[definition_ids], query[label_ids] = 0.5, 1
        members = self._extract_module(self._labels @ (query * self._idf))

        entities = [self._ontology.entities[member] for member in members]
        # The new term has no identifier, so the others get shuffled ones, which carry no signal and are never cited.
        shuffled_entities = [
            structs.replace(entity, iri=f"urn:{i * 7919 % 10007}") for i, entity in enumerate(entities)
        ]
        subjects, parents = self._hierarchy.parent_matrix[members][:, members].nonzero()
        axioms = [
            Edge(shuffled_entities[s].iri, shuffled_entities[p].iri).to_axiom()
            for s, p in zip(subjects, parents, strict=True)
        ]
        module = Ontology((*shuffled_entities, Entity("new", "class", label, definition=definition)), tuple(axioms))
        vector = self._word_vectors[label_ids].mean(axis=0) if label_ids else self._vectors.mean(axis=0)
        index = CorpusIndex(Corpus(module), np.vstack([self._vectors[members], vector]), module.hierarchy)
        ranker = DefaultRanker(module, HierarchyStatistics(index, module.hierarchy), self._network)
        ranking = ranker.rank_parents(np.array([len(members)], np.int32), count)
        suggestions = []
        for (_, parent, score), facts in zip(
            ranking.iter_rows(), collect_evidence(ranker, ranking, entities), strict=True
        ):
            evidence = tuple(fact for fact in facts if fact.kind not in _IDENTIFIER_KINDS)
            reasons = tuple(fact.format_sentence(self._ontology) for fact in evidence)
            suggestions.append(Suggestion(Edge("", entities[parent].iri), score, reasons, evidence=evidence))
        return suggestions

    def _get_word_ids(self, tokens: list[str]) -> list[int]:
        return [self._word_ids[stem] for stem in map(stem_word, tokens) if stem in self._word_ids]

    def _extract_module(self, similarities: NDArray) -> NDArray:
        """Return the classes with the highest `similarities` and their ancestors, up to `_MAX_MODULE_SIZE` in all."""
        members = level = np.argsort(-similarities, kind="stable")[:_SEED_CLASS_COUNT]
        while len(level) and len(members) < _MAX_MODULE_SIZE:
            level = np.setdiff1d(self._hierarchy.parent_matrix[level].indices, members)[
                : _MAX_MODULE_SIZE - len(members)
            ]
            members = np.concatenate([members, level])
        return np.sort(members)
