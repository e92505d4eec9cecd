"""Skip-gram with negative sampling (Mikolov et al., 2013), trained one batch at a time.

No library with wheels for Python 3.14 trains on a stream: gensim has none, and fastText reads a seekable file.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy import sparse

from ontosub.embeddings.documents import Sentences
from ontosub.embeddings.embedding import Vectors
from ontosub.embeddings.walks import Tokens

WINDOW_SIZE = 5
SUBSAMPLING_THRESHOLD = 1e-3
NOISE_EXPONENT = 0.75
_NOISE_SLOTS_PER_TOKEN = 32
_MAX_LOGIT = 6.0
"""Pairs whose logit is beyond this magnitude are skipped, as in the reference implementation."""


class SkipGram:
    """A skip-gram model. It trains on one thread, so the same `rng` state gives the same vectors.

    Args:
        token_counts: The corpus frequency of each token, all positive. Shape (tokens,).
        features: A binary matrix of shape (tokens, input rows). A token's vector is the mean of its input rows:
            the identity matrix gives Word2Vec, and extra columns for character n-grams give FastText.
        dim: The vector size.
        negative_count: The negative samples per context token.
        rng: The source of the initial weights and of every sample.
    """

    def __init__(
        self,
        token_counts: Tokens,
        features: sparse.csr_array,
        dim: int,
        negative_count: int,
        rng: np.random.Generator,
    ) -> None:
        self._features, self._negative_count, self._rng = features, negative_count, rng
        self._input_weights = rng.uniform(-1 / dim, 1 / dim, (features.shape[1], dim)).astype(np.float32)
        self._output_weights = np.zeros((len(token_counts), dim), np.float32)
        frequency_ratios = token_counts / (SUBSAMPLING_THRESHOLD * token_counts.sum())
        self._keep_probabilities = (np.sqrt(frequency_ratios) + 1) / frequency_ratios
        noise_cdf = np.cumsum(token_counts**NOISE_EXPONENT)
        quantiles = np.linspace(0, noise_cdf[-1], _NOISE_SLOTS_PER_TOKEN * len(token_counts), endpoint=False)
        self._noise_table = np.searchsorted(noise_cdf, quantiles, side="right").astype(np.int32)

    def train_batch(self, batch: Sentences, start_rate: float, end_rate: float) -> None:
        """Run SGD over `batch`, with a learning rate that falls linearly from `start_rate` to `end_rate`."""
        is_kept = self._rng.random(len(batch.tokens)) < self._keep_probabilities[batch.tokens]
        _train_sentences(
            batch.tokens[is_kept],
            np.append(0, np.cumsum(is_kept))[batch.bounds],
            np.linspace(start_rate, end_rate, batch.size, dtype=np.float32),
            self._features.indptr,
            self._features.indices,
            self._input_weights,
            self._output_weights,
            self._noise_table,
            self._negative_count,
            self._rng,
        )

    def compute_vectors(self) -> Vectors:
        """Return the token vectors. Shape (tokens, dim)."""
        row_counts = np.diff(self._features.indptr).astype(np.float32)[:, None]
        return self._features.astype(np.float32) @ self._input_weights / row_counts


@njit(cache=True, nogil=True, fastmath=True)
def _train_sentences(
    tokens: Tokens,
    bounds: Tokens,
    learning_rates: NDArray[np.float32],
    feature_bounds: NDArray[np.int32],
    feature_rows: NDArray[np.int32],
    input_weights: Vectors,
    output_weights: Vectors,
    noise_table: NDArray[np.int32],
    negative_count: int,
    rng: np.random.Generator,
) -> None:
    """Update both weight matrices in place. `learning_rates` has one entry per sentence."""
    dim = input_weights.shape[1]
    hidden, step, total_step = np.empty(dim, np.float32), np.empty(dim, np.float32), np.empty(dim, np.float32)
    targets = np.empty(1 + negative_count, np.int64)
    for sentence in range(len(learning_rates)):
        start, end = bounds[sentence], bounds[sentence + 1]
        for center in range(start, end):
            first_row, end_row = feature_bounds[tokens[center]], feature_bounds[tokens[center] + 1]
            hidden[:] = total_step[:] = 0
            for row in range(first_row, end_row):
                _add_scaled(hidden, input_weights[feature_rows[row]], np.float32(1 / (end_row - first_row)))
            radius = 1 + int(rng.random() * WINDOW_SIZE)
            for context in range(max(start, center - radius), min(end, center + radius + 1)):
                if context == center:
                    continue
                targets[0] = tokens[context]
                for index in range(1, len(targets)):
                    targets[index] = noise_table[int(rng.random() * len(noise_table))]
                _update_outputs(hidden, targets, output_weights, learning_rates[sentence], step)
                # Every input row receives the whole step, so their mean moves by it too.
                _add_scaled(hidden, step, np.float32(1))
                _add_scaled(total_step, step, np.float32(1))
            for row in range(first_row, end_row):
                _add_scaled(input_weights[feature_rows[row]], total_step, np.float32(1))


@njit(inline="always")
def _update_outputs(hidden: Vectors, targets: Tokens, output_weights: Vectors, rate: float, step: Vectors) -> None:
    """Take one logistic step on each of `targets`, whose first is the positive. Write `hidden`'s update to `step`."""
    step[:] = 0
    for index in range(len(targets)):
        target = targets[index]
        if index and target == targets[0]:
            continue
        logit = np.float32(0)
        for column in range(len(hidden)):
            logit += hidden[column] * output_weights[target, column]
        if abs(logit) < _MAX_LOGIT:
            gradient = rate * (np.float32(index == 0) - np.float32(1) / (np.float32(1) + np.exp(-logit)))
            for column in range(len(hidden)):
                weight = output_weights[target, column]
                step[column] += gradient * weight
                output_weights[target, column] = weight + gradient * hidden[column]


@njit(inline="always")
def _add_scaled(target: Vectors, source: Vectors, scale: np.float32) -> None:
    for column in range(len(target)):
        target[column] += scale * source[column]
