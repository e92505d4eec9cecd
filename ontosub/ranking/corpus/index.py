"""The corpus, extended once per run with embedding neighbours and rewrite rule matches."""

import numpy as np
from numpy.typing import NDArray

from ontosub.embeddings.neighbors import center_and_normalize
from ontosub.ontology import Hierarchy, Ids
from ontosub.ranking.corpus.corpus import Corpus
from ontosub.ranking.corpus.neighbours import NEIGHBOUR_COUNT, find_vector_neighbours
from ontosub.ranking.kernels import (
    Matrix,
    binarize_matrix,
    get_entry_rows,
    multiply_top_k,
    normalize_l1,
    replace_values,
    select_top_k,
)


class CorpusIndex:
    """The data that all folds share, from `corpus`, `vectors` of shape (entities, dim) and the full `hierarchy`."""

    def __init__(self, corpus: Corpus, vectors: NDArray, hierarchy: Hierarchy) -> None:
        self.corpus = corpus
        self.unit_vectors = center_and_normalize(vectors)
        self.neighbours = {**corpus.neighbours, "embedding": find_vector_neighbours(self.unit_vectors)}
        self.neighbour_weights = {
            view: normalize_l1(replace_values(graph, graph.data**4), 0.02) for view, graph in self.neighbours.items()
        }
        """k-NN weights for each view, sharpened so that the nearest few neighbours dominate."""
        merged_graph = sum(replace_values(graph, graph.data**3) for graph in self.neighbours.values())
        merged_graph = select_top_k(merged_graph, NEIGHBOUR_COUNT)
        self.merged_neighbours = normalize_l1(replace_values(merged_graph, merged_graph.data**2), 0.01)
        """k-NN weights over all views, in descending order."""
        examples = collect_rule_examples(corpus, binarize_matrix(hierarchy.parent_matrix)).values()
        self.rule_matches = corpus.rewrites.find_matches(*map(np.concatenate, zip(*examples, strict=True)))
        """The pairs that a rule of any fold can relate. Each fold counts the support of the rules separately."""


def collect_rule_examples(corpus: Corpus, parents: Matrix) -> dict[str, tuple[Ids, Ids]]:
    """Return the pairs that rules are learned from: the edges in `parents`, grandparents, and the links of `corpus`."""
    sources = {"edge": parents, "grandparent": multiply_top_k(parents, parents, 8), "link": corpus.links.outgoing}
    return {name: (get_entry_rows(pairs), pairs.indices) for name, pairs in sources.items()}
