"""Nearest neighbours in an embedding, by the cosine between vectors."""

import numpy as np

from ontosub.embeddings.embedding import Vectors
from ontosub.ontology import Ids
from ontosub.progress import Progress, ignore_progress

_MAX_CELL_SIZE = 256
"""The points of a cell share one candidate list."""


def center_and_normalize(vectors: Vectors) -> Vectors:
    """Center `vectors` and scale each row to unit norm. Averaged word vectors share a large mean component."""
    centered_vectors = vectors - vectors.mean(axis=0, dtype=np.float64).astype(np.float32)
    norms = np.maximum(np.linalg.norm(centered_vectors, axis=1, keepdims=True), 1e-12)
    return (centered_vectors / norms).astype(np.float32, copy=False)


def find_nearest_neighbors(points: Vectors, entity: int, count: int = 10) -> list[tuple[int, float]]:
    """Return the ids and cosines of the `count` rows of the unit-norm `points` nearest to row `entity`."""
    cosines = points @ points[entity]
    cosines[entity] = -np.inf
    indices, top_cosines = select_top_k(cosines[None], min(count, len(points) - 1))
    return list(zip(indices[0].tolist(), top_cosines[0].tolist(), strict=True))


def build_neighbor_graph(
    points: Vectors, count: int, progress: Progress = ignore_progress, *, candidates: int = 6_000
) -> tuple[Ids, Vectors]:
    """Return the approximate `count` nearest neighbors of each row of the unit-norm `points`, and their distances.

    Both arrays have shape (points, `count`), nearest first.

    Each cell of a partition is compared only with its nearest cells, up to about `candidates` points, so the
    cost is linear. The search is exact if there are at most `candidates` points.
    """
    neighbor_ids = np.empty((len(points), count), np.int32)
    cosines = np.empty((len(points), count), np.float32)
    cells = _partition_points(points)
    centroids = np.stack([points[cell].mean(axis=0) for cell in cells])
    centroids /= np.maximum(np.linalg.norm(centroids, axis=1, keepdims=True), 1e-12)
    sizes = np.array([len(cell) for cell in cells])
    for cell_index, cell in enumerate(cells):
        progress("Finding neighbours", cell_index / len(cells))
        # A cell has priority if it is close to any point of this cell, not only to their centroid.
        similarities = points[cell] @ centroids.T
        similarity_gaps = similarities.max(axis=1, keepdims=True) - similarities
        priorities = np.exp(-10 * similarity_gaps).sum(axis=0)
        priorities[cell_index] = np.inf
        order = np.argsort(-priorities, kind="stable")
        probed_cells = order[: np.searchsorted(np.cumsum(sizes[order]), max(candidates, count + 1)) + 1]
        candidate_ids = np.concatenate([cells[other] for other in probed_cells])
        block = points[cell] @ points[candidate_ids].T
        np.fill_diagonal(block, -np.inf)
        indices, cosines[cell] = select_top_k(block, count)
        neighbor_ids[cell] = candidate_ids[indices]
    return neighbor_ids, np.sqrt(np.maximum(2 - 2 * cosines, 0))


def _partition_points(points: Vectors) -> list[np.ndarray]:
    """Bisect `points` by 2-means until no cell exceeds `_MAX_CELL_SIZE`. Return each cell's row indices."""
    cells, pending = [], [np.arange(len(points))]
    while pending:
        cell = pending.pop()
        if len(cell) <= _MAX_CELL_SIZE:
            cells.append(cell)
            continue
        members = points[cell]
        projections = members @ (members[0] - members[len(cell) // 2])
        min_half_size = len(cell) // 8  # A minimum size for each half bounds the recursion depth.
        for _ in range(5):
            order = np.argsort(projections, kind="stable")
            split_index = np.clip(np.count_nonzero(projections < 0), min_half_size, len(cell) - min_half_size)
            low_centroid, high_centroid = (members[rows].mean(axis=0) for rows in np.split(order, [split_index]))
            threshold = (high_centroid @ high_centroid - low_centroid @ low_centroid) / 2
            projections = members @ (high_centroid - low_centroid) - threshold
        pending += [cell[order[:split_index]], cell[order[split_index:]]]
    return cells


def select_top_k(rows: Vectors, count: int) -> tuple[np.ndarray, Vectors]:
    """Return the columns and the values of the `count` largest entries of each of `rows`, in descending order."""
    columns = np.argpartition(-rows, max(count - 1, 0), axis=1)[:, :count]
    values = np.take_along_axis(rows, columns, axis=1)
    order = np.argsort(-values, axis=1, kind="stable")
    return np.take_along_axis(columns, order, axis=1), np.take_along_axis(values, order, axis=1)
