"""The candidate generators. Together they retrieve the candidates, and the score of each is also a feature."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ontosub.ontology import Ids
from ontosub.ranking.corpus.hierarchy_statistics import TOP_K, HierarchyStatistics
from ontosub.ranking.corpus.neighbours import find_adjacent_entities
from ontosub.ranking.kernels import Matrix, multiply_top_k, normalize_l1, select_top_k, transpose_matrix


class CandidateGenerator(NamedTuple):
    """Scores parents by the sparse product ``sources @ targets``."""

    sources: Matrix
    """Shape (entities, intermediates)."""
    targets: Matrix | None = None
    """Shape (intermediates, entities), or None for the identity."""
    weight: float = 1.0
    """The weight in rank fusion. At 0 the generator is only a feature."""
    use_max: bool = False
    """Reduce over intermediates by maximum instead of sum."""

    def score_parents(self, subjects: Ids) -> Matrix:
        """Return the `TOP_K` scores of each of `subjects` in descending order, with shape (subjects, entities)."""
        if self.targets is None:
            return select_top_k(self.sources[subjects], TOP_K)
        return multiply_top_k(self.sources[subjects], self.targets, TOP_K, use_max=self.use_max)


_Generators = Iterator[tuple[str, CandidateGenerator]]


def build_generators(stats: HierarchyStatistics) -> dict[str, CandidateGenerator]:
    """Return every generator for `stats`, by feature name."""
    groups = (_iter_similarity, _iter_lexical, _iter_order, _iter_graph, _iter_links)
    return {name: generator for iter_group in groups for name, generator in iter_group(stats)}


def _aggregate_parents(stats: HierarchyStatistics, incidence: Matrix, smoothing: float = 1.0) -> Matrix:
    """For each column of `incidence` (entities, groups), return the fraction of its members that have each parent."""
    return select_top_k(normalize_l1(transpose_matrix(incidence), smoothing) @ stats.parents, TOP_K)


def _iter_similarity(stats: HierarchyStatistics) -> _Generators:
    index, parents, merged = stats.index, stats.parents, stats.index.merged_neighbours
    for view, neighbours in index.neighbours.items():
        name = "embedding.vector" if view == "embedding" else f"similarity.{view}"
        yield f"{name}_neighbour", CandidateGenerator(neighbours, weight=0.5)
        yield f"{name}_knn", CandidateGenerator(index.neighbour_weights[view], parents)
        yield f"{name}_nearest_child", CandidateGenerator(neighbours, parents, 0, use_max=True)
    yield "similarity.knn", CandidateGenerator(merged, parents, 2)
    yield "similarity.knn_ancestors", CandidateGenerator(merged, select_top_k(stats.ancestor_weights, 12), 0.5)
    yield (
        "similarity.knn_neighbour",
        CandidateGenerator(multiply_top_k(merged, parents, 4), index.neighbours["label"], 0.5),
    )
    for view in ("label", "text"):
        postings = select_top_k(transpose_matrix(stats.text_centroids[view]), TOP_K)
        yield f"similarity.{view}_centroids", CandidateGenerator(stats.corpus.texts.views[view], postings)


def _iter_lexical(stats: HierarchyStatistics) -> _Generators:
    corpus, texts, rules = stats.corpus, stats.corpus.texts, stats.rule_confidence
    yield "words.votes", CandidateGenerator(texts.name_words, _aggregate_parents(stats, texts.name_words))
    yield "words.head_votes", CandidateGenerator(texts.last_word, _aggregate_parents(stats, texts.last_word), 0.5)
    postings = select_top_k(transpose_matrix(texts.label_weights[: corpus.class_count]), 2 * TOP_K)
    postings.resize(postings.shape[0], corpus.size)
    yield "words.covered", CandidateGenerator(texts.name_words + 0.5 * texts.leading_words, postings)
    primary_kinds, ancestors = ("in_label", "starts_definition"), select_top_k(stats.ancestor_weights, 8)
    for kind, mentions in corpus.mentions.items():
        yield f"mentions.{kind}", CandidateGenerator(mentions, weight=1.5 if kind in primary_kinds else 0.5)
    for kind in primary_kinds:
        yield f"mentions.ancestor_{kind}", CandidateGenerator(corpus.mentions[kind], ancestors, 0.5, use_max=True)
    yield "rules.confidence", CandidateGenerator(rules, weight=3)
    yield "rules.parent_of_match", CandidateGenerator(rules, stats.parents, 0.3, use_max=True)
    yield "rules.child_of_match", CandidateGenerator(rules, select_top_k(normalize_l1(stats.children, 1), TOP_K), 0.3)


def _iter_order(stats: HierarchyStatistics) -> _Generators:
    hierarchy, orders, ancestors = stats.hierarchy, stats.corpus.sort_positions, select_top_k(stats.ancestor_weights, 6)
    for side, direction in (("before", -1), ("after", 1)):
        for key, positions in orders.items():
            adjacent = find_adjacent_entities(positions, hierarchy.parent_counts > 0, direction)
            yield f"order.{key}_{side}", CandidateGenerator(normalize_l1(adjacent), stats.parents, 0.7)
            yield f"order.{key}_{side}_ancestors", CandidateGenerator(select_top_k(adjacent, 2), ancestors, 0.3, True)
        adjacent = find_adjacent_entities(orders["iri"], hierarchy.child_counts > 0, direction)
        yield f"order.iri_parent_{side}", CandidateGenerator(adjacent, weight=0.5)
    adjacent = find_adjacent_entities(orders["iri"], stats.corpus.is_class, -1)
    yield "order.iri_previous", CandidateGenerator(adjacent, weight=0.5)


def _iter_graph(stats: HierarchyStatistics) -> _Generators:
    parents, coparents = stats.parents, _aggregate_parents(stats, stats.parents)
    children = select_top_k(normalize_l1(stats.children, 1), 2 * TOP_K)
    yield "graph.parents_of_siblings", CandidateGenerator(parents, coparents)
    yield "graph.parents_of_children", CandidateGenerator(coparents, weight=0.5)
    yield "graph.grandparents_of_children", CandidateGenerator(coparents, parents)
    yield "graph.grandparent_children", CandidateGenerator(multiply_top_k(parents, parents, 8), children, 0.3)
    yield "graph.siblings", CandidateGenerator(parents, children, 0.3)
    # Fallbacks for a subject that no other generator covers, and for a root whose neighbours are all its descendants.
    is_class, hierarchy = stats.corpus.is_class, stats.hierarchy
    yield "graph.largest", _build_fallback(np.ones_like(is_class), is_class * (hierarchy.child_counts + 0.01), 0.1)
    root_sizes = (hierarchy.parent_counts == 0) * np.diff(stats.descendants.indptr)
    yield "graph.other_roots", _build_fallback(root_sizes > 0, root_sizes, 0.7)


def _build_fallback(mask: NDArray[np.bool_], sizes: NDArray, weight: float) -> CandidateGenerator:
    """Give every subject in `mask` the classes with the largest `sizes`. Both have shape (entities,)."""
    targets = select_top_k(sparse.csr_array((np.log1p(sizes) / (np.log1p(sizes.max()) + 1))[None]), TOP_K)
    return CandidateGenerator(sparse.csr_array(mask[:, None].astype(np.float32)), targets, weight)


def _iter_links(stats: HierarchyStatistics) -> _Generators:
    links, parents, outgoing = stats.corpus.links, stats.parents, stats.corpus.links.outgoing
    postings = select_top_k(normalize_l1(transpose_matrix(links.restrictions), 1), TOP_K)
    yield "links.filler", CandidateGenerator(outgoing, weight=0.5)
    yield "links.same", CandidateGenerator(links.restrictions, postings, 0.5)
    yield "links.generalized", CandidateGenerator(stats.generalized, postings, 1.5)
    yield "links.chained", CandidateGenerator(stats.chained, postings)
    yield "links.votes", CandidateGenerator(links.restrictions, _aggregate_parents(stats, links.restrictions))
    yield "links.parent_of_filler", CandidateGenerator(outgoing, parents, 0.3)
    # If r regulates s, and the parent of r regulates p, then s is probably a subclass of p.
    referrers = select_top_k(normalize_l1(links.incoming, 1), TOP_K)
    inherited_links = multiply_top_k(stats.ancestor_weights, outgoing, 12, use_max=True)
    yield "links.parallel", CandidateGenerator(referrers, multiply_top_k(parents, outgoing, 8), 1.5)
    yield "links.parallel_inherited", CandidateGenerator(referrers, inherited_links, 0.5)
    yield (
        "links.referrer_votes",
        CandidateGenerator(referrers, multiply_top_k(normalize_l1(outgoing, 1), parents, 8), 0.5),
    )
    yield "links.role_votes", CandidateGenerator(normalize_l1(links.roles), _aggregate_parents(stats, links.roles), 0.3)
    yield "links.genus", CandidateGenerator(links.genus, weight=2)
    yield "links.covered_by", CandidateGenerator(links.covered_by, weight=2)
    for name, groups in (("disjoint", links.disjoint), ("enumeration", links.enumerations)):
        yield f"links.{name}_votes", CandidateGenerator(normalize_l1(groups), _aggregate_parents(stats, groups, 0))
