"""Nearest neighbours by text, by embedding and by sort position. Each graph has shape (entities, entities)."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ontosub.embeddings.neighbors import build_neighbor_graph
from ontosub.ontology import Ids
from ontosub.ranking.kernels import (
    Matrix,
    Values,
    build_matrix,
    dot_rows,
    get_entry_rows,
    multiply_top_k,
    replace_values,
    select_top_k,
    transpose_matrix,
)

NEIGHBOUR_COUNT = 24
_QUERY_FEATURE_COUNT = 12
_MAX_COMPARISONS = 2000
_DIGITS = re.compile(r"\d+")


def find_text_neighbours(view: Matrix) -> Matrix:
    """Retrieve by the highest weights in each row of the TF-IDF `view`, then rerank by exact cosine similarity."""
    candidate_scores = multiply_top_k(
        select_top_k(view, _QUERY_FEATURE_COUNT), transpose_matrix(view), 2 * NEIGHBOUR_COUNT
    )
    rows = get_entry_rows(candidate_scores)
    cosines = dot_rows(view, view, rows, candidate_scores.indices) * (rows != candidate_scores.indices)
    return select_top_k(replace_values(candidate_scores, cosines), NEIGHBOUR_COUNT)


def find_vector_neighbours(unit_vectors: Values) -> Matrix:
    """Return the cosine similarities of the nearest neighbours in `unit_vectors`, of shape (entities, dim)."""
    size, count = len(unit_vectors), min(NEIGHBOUR_COUNT, len(unit_vectors) - 1)
    indices, distances = build_neighbor_graph(unit_vectors, count, candidates=_MAX_COMPARISONS)
    graph = build_matrix(np.arange(size).repeat(count), indices.ravel(), 1 - distances.ravel() ** 2 / 2, (size, size))
    return select_top_k(graph, NEIGHBOUR_COUNT)


def compute_sort_positions(names: Sequence[str]) -> Ids:
    """Return the position of each of `names` in natural sort order. Terms created together have adjacent ids."""
    keys = [_DIGITS.sub(lambda number: number[0].zfill(12), name.casefold()) for name in names]
    return np.argsort(sorted(range(len(keys)), key=keys.__getitem__)).astype(np.int32)


def find_adjacent_entities(positions: Ids, mask: NDArray[np.bool_], direction: int, count: int = 8) -> Matrix:
    """Return the `count` entities in `mask` that precede (`direction` -1) or follow (1) each entity in `positions`.

    The weight of the n-th is 1 / n.
    """
    members = np.flatnonzero(mask)
    members = members[np.argsort(positions[members])]
    nearest = np.searchsorted(positions[members], positions + (direction > 0)) - (direction < 0)
    indices = nearest[:, None] + direction * np.arange(count)
    rows, steps = np.nonzero((indices >= 0) & (indices < len(members)))
    return build_matrix(rows, members[indices[rows, steps]], 1 / (1 + steps), (len(positions), len(positions)))
