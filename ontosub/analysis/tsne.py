"""The two-dimensional t-SNE layout of an embedding, by openTSNE."""

import numpy as np

from ontosub.embeddings.neighbors import Vectors, build_neighbor_graph, center_and_normalize
from ontosub.progress import Progress, ignore_progress

_PERPLEXITY = 15
_NEIGHBOR_COUNT = 2 * _PERPLEXITY
_EARLY_STEPS, _LATE_STEPS = 75, 200
_MIN_FFT_POINTS = 8_000
"""Below this many points, Barnes-Hut approximates the repulsive forces faster."""
_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))


def compute_layout(vectors: Vectors, *, seed: int = 0, progress: Progress = ignore_progress) -> Vectors:
    """Return positions (n, 2), within about 1 of the origin, for `vectors` (n, dimensions).

    It uses one thread, so that pages and runs stay responsive.
    """
    from threadpoolctl import threadpool_limits

    if not len(vectors):
        return np.empty((0, 2), np.float32)
    # Identical vectors would fill each other's neighbour lists and form a spurious cluster.
    points = center_and_normalize(vectors)
    row_bytes = np.ascontiguousarray(points.round(5) + 0.0).view(np.dtype((np.void, points[0].nbytes))).ravel()
    _, unique_indexes, groups = np.unique(row_bytes, return_index=True, return_inverse=True)
    with threadpool_limits(1):
        layout = _run_tsne(points[unique_indexes], seed, progress)
    layout /= np.abs(layout).max() or 1
    return (layout[groups] + _compute_spiral_offsets(groups)).astype(np.float32)


def _run_tsne(points: Vectors, seed: int, progress: Progress) -> np.ndarray:
    initial_layout = _project_pca(points)
    if len(points) < 8:  # Too few points for a neighbor graph.
        return initial_layout

    from openTSNE import TSNEEmbedding, affinity, initialization, nearest_neighbors

    neighbor_count = min(_NEIGHBOR_COUNT, len(points) // 2)
    knn_index = nearest_neighbors.PrecomputedNeighbors(*build_neighbor_graph(points, neighbor_count, progress))
    embedding = TSNEEmbedding(
        initialization.jitter(initialization.rescale(initial_layout), random_state=seed),
        affinity.PerplexityBasedNN(knn_index=knn_index, perplexity=neighbor_count * _PERPLEXITY / _NEIGHBOR_COUNT),
        negative_gradient_method="fft" if len(points) >= _MIN_FFT_POINTS else "bh",
        min_num_intervals=20,
        theta=0.8,
        callbacks_every_iters=25,
    )
    for step_offset, step_count, exaggeration in (0, _EARLY_STEPS, 12), (_EARLY_STEPS, _LATE_STEPS, 1):

        def report_progress(step: int, *_: object, step_offset: int = step_offset) -> None:
            progress("Laying out the map", (step_offset + step) / (_EARLY_STEPS + _LATE_STEPS))

        embedding.optimize(step_count, exaggeration=exaggeration, callbacks=report_progress, inplace=True)
    return np.array(embedding)


def _project_pca(points: Vectors) -> np.ndarray:
    centered_points = points - points.mean(axis=0)
    _, eigenvectors = np.linalg.eigh(centered_points.T @ centered_points)
    components = eigenvectors[:, ::-1][:, :2]
    return np.pad(centered_points @ components, ((0, 0), (0, 2 - components.shape[1]))).astype(np.float64)


def _compute_spiral_offsets(groups: np.ndarray) -> np.ndarray:
    """Return offsets (n, 2) that spread the points of each of `groups` (n,) over a disc, so that each is clickable."""
    sizes = np.bincount(groups)
    ranks = np.empty(len(groups))
    ranks[np.argsort(groups, kind="stable")] = np.arange(len(groups)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    disc_radii = np.minimum(0.3 * np.sqrt(sizes / len(groups)), 0.05)
    radii = disc_radii[groups] * np.sqrt(ranks / sizes[groups])
    return radii[:, None] * np.column_stack([np.cos(ranks * _GOLDEN_ANGLE), np.sin(ranks * _GOLDEN_ANGLE)])
