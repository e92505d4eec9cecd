"""The autoencoder of the self-matching paper (equations 3-5 and 8), in time linear in the nonzeros.

Training is full-batch. The loss is exact at the nonzeros and sampled at the zeros,
and spectral initialization replaces the first epochs. The gradients are derived by hand, since autograd
would transpose the sparse matrices again at every step.
"""

import warnings

import numpy as np
import torch
from scipy import sparse
from torch import Tensor
from torch.nn.functional import normalize

from ontosub.embeddings.embedding import STAGE, Vectors
from ontosub.embeddings.gradient_descent import select_device
from ontosub.progress import Progress
from ontosub.threads import limit_native_threads

warnings.filterwarnings("ignore", "Sparse CSR tensor support is in beta")

STEP_COUNT = 30
_CODE_NORM = 5.0
"""The norm of every code before its bias. Unnormalized codes of frequent words would dominate a label's mean."""
_ZEROS_PER_ROW = 128
_ZERO_WEIGHT = 0.1
_LEARNING_RATES = (0.01, 0.001, 0.1)
"""Adam's learning rates for the encoder (relative to each row's RMS), its bias and the decoder."""
_COLUMN_DAMPING = 0.25
"""Initialization divides each column by this power of its nonzero count, so that long annotations do not dominate."""


def train_autoencoder(matrix: sparse.csr_array, dim: int, seed: int, progress: Progress) -> Vectors:
    """Train on the rows of the binary `matrix`, and return their hidden activations. Shape (rows, `dim`)."""
    with limit_native_threads():
        network = Autoencoder(matrix, dim, seed)
        optimizer = _RowAdam(network.weights)
        for step in range(STEP_COUNT):
            progress(STAGE, step / STEP_COUNT)
            optimizer.step(network.compute_gradients())
        return network.compute_codes().cpu().numpy()


class Autoencoder:
    """A ReLU encoder and a sigmoid decoder, with cross-entropy between `matrix` and its reconstruction.

    The loss weights zeros by `_ZERO_WEIGHT`, and each row by the inverse square root of its nonzero count.
    """

    def __init__(self, matrix: sparse.csr_array, dim: int, seed: int) -> None:
        self.device = select_device()
        self.rng = torch.Generator(self.device).manual_seed(seed)
        self.pattern = _SparsityPattern(matrix, self.device)
        rows, columns = matrix.shape
        self.row_weights = self.pattern.row_counts.float().rsqrt()[:, None]
        self.encoder = _initialize_spectrally(self.pattern, self.row_weights, dim, self.rng)
        self.bias = torch.zeros(1, dim, device=self.device)
        self.decoder = torch.zeros(columns, dim + 1, device=self.device)
        """Its last column is the output bias, initialized to the log odds of a nonzero."""
        self.decoder[:, dim] = ((self.pattern.column_counts + 0.5) / (rows * _ZERO_WEIGHT)).log()
        self.weights = (self.encoder, self.bias, self.decoder)

    def compute_codes(self) -> Tensor:
        """Return the hidden activations. Shape (rows, dim)."""
        return self._activate(normalize(self.pattern.matrix @ self.encoder))

    def compute_gradients(self) -> tuple[Tensor, Tensor, Tensor]:
        """Return an unbiased estimate of the loss's gradient for each of `weights`."""
        sums = self.pattern.matrix @ self.encoder
        norms = sums.norm(dim=1, keepdim=True).clamp_(min=1e-12)
        directions = sums.div_(norms)
        codes = self._activate(directions)
        padded_codes = torch.nn.functional.pad(codes, (0, 1), value=1.0)
        code_gradient, decoder_gradient = self._compute_output_gradients(padded_codes)
        code_gradient = (code_gradient[:, :-1] * codes.sign()).mul_(self.row_weights)
        radial_component = (code_gradient * directions).sum(dim=1, keepdim=True)
        sum_gradient = code_gradient.addcmul(directions, radial_component, value=-1).mul_(_CODE_NORM / norms)
        return self.pattern.transposed @ sum_gradient, code_gradient.sum(dim=0, keepdim=True), decoder_gradient

    def _activate(self, directions: Tensor) -> Tensor:
        return self.bias.add(directions, alpha=_CODE_NORM).relu_()

    def _compute_output_gradients(self, codes: Tensor) -> tuple[Tensor, Tensor]:
        """Return the gradients for `codes` and the decoder. Random diagonal blocks sample the zeros."""
        block_count = max(1, len(self.decoder) // _ZEROS_PER_ROW)
        weight = block_count * _ZERO_WEIGHT
        rows, columns = (_BlockPartition(len(vectors), block_count, self.rng) for vectors in (codes, self.decoder))
        weighted_codes, blocked_decoder = codes * self.row_weights, columns.scatter_rows(self.decoder)
        sampled_outputs = torch.bmm(rows.scatter_rows(codes), blocked_decoder.mT).sigmoid_()
        code_gradient = rows.gather_rows(sampled_outputs.bmm(blocked_decoder))
        decoder_gradient = columns.gather_rows(sampled_outputs.mT.bmm(rows.scatter_rows(weighted_codes)))

        pattern = self.pattern
        outputs = torch.sparse.sampled_addmm(pattern.matrix, codes, self.decoder.T, beta=0).values().sigmoid_()
        # A nonzero inside a sampled block was also counted as a zero above.
        row_block_ids = rows.block_ids.index_select(0, pattern.rows)
        is_double_counted = row_block_ids == columns.block_ids.index_select(0, pattern.columns)
        errors, transposed = pattern.with_values((outputs - 1).addcmul_(outputs, is_double_counted, value=-weight))
        code_gradient = (errors @ self.decoder).add_(code_gradient, alpha=weight)
        return code_gradient, (transposed @ weighted_codes).add_(decoder_gradient, alpha=weight)


class _BlockPartition:
    """A random partition of `count` vectors into `block_count` equal blocks, padded with zeros."""

    def __init__(self, count: int, block_count: int, rng: torch.Generator) -> None:
        self._block_count, self._block_size = block_count, -(-count // block_count)
        self._positions = torch.randperm(block_count * self._block_size, generator=rng, device=rng.device)[:count]
        self.block_ids = (self._positions // self._block_size).int()

    def scatter_rows(self, vectors: Tensor) -> Tensor:
        blocks = vectors.new_zeros(self._block_count * self._block_size, vectors.shape[1])
        return blocks.index_copy_(0, self._positions, vectors).view(self._block_count, self._block_size, -1)

    def gather_rows(self, blocks: Tensor) -> Tensor:
        return blocks.flatten(0, 1).index_select(0, self._positions)


class _SparsityPattern:
    """The nonzero positions of `matrix`, in CSR and CSC order."""

    def __init__(self, matrix: sparse.csr_array, device: torch.device) -> None:
        def to_tensor(indices: np.ndarray) -> Tensor:
            return torch.as_tensor(indices, dtype=torch.int32, device=device)

        matrix = matrix.sorted_indices()
        positions = np.arange(matrix.nnz, dtype=np.int32)
        by_column = sparse.csr_array((positions, matrix.indices, matrix.indptr), matrix.shape).tocsc()
        self.shape = matrix.shape
        self._by_row = to_tensor(matrix.indptr), to_tensor(matrix.indices)
        self._by_column = to_tensor(by_column.indptr), to_tensor(by_column.indices)
        self._order = to_tensor(by_column.data)
        self.row_counts, self.column_counts = self._by_row[0].diff(), self._by_column[0].diff()
        self.rows, self.columns = torch.repeat_interleave(self.row_counts), self._by_row[1]
        self.matrix, self.transposed = self.with_values(torch.ones(matrix.nnz, device=device))

    def with_values(self, values: Tensor) -> tuple[Tensor, Tensor]:
        """Return the sparse tensor that has `values` at the nonzero positions, and its transpose."""
        transposed_values = values.index_select(0, self._order)
        return (
            torch.sparse_csr_tensor(*self._by_row, values, self.shape, check_invariants=False),
            torch.sparse_csr_tensor(*self._by_column, transposed_values, self.shape[::-1], check_invariants=False),
        )


class _RowAdam:
    """Adam with one second moment and one learning rate per row, which `torch.optim.Adam` cannot express."""

    def __init__(self, weights: tuple[Tensor, ...]) -> None:
        self.state = [(w, torch.zeros_like(w), torch.zeros_like(w[:, :1])) for w in weights]
        self.step_count = 0

    def step(self, gradients: tuple[Tensor, ...]) -> None:
        self.step_count += 1
        # The encoder's rows differ in norm by orders of magnitude, so a shared rate would overwrite the small ones.
        encoder_rates = _LEARNING_RATES[0] * _compute_row_rms(self.state[0][0])
        rates: tuple[Tensor | float, ...] = encoder_rates, *_LEARNING_RATES[1:]
        for (weights, mean, second_moment), gradient, rate in zip(self.state, gradients, rates, strict=True):
            mean.lerp_(gradient, 0.1)
            second_moment.lerp_(_compute_row_rms(gradient).square_(), 0.01)
            denominator = (second_moment / (1 - 0.99**self.step_count)).sqrt_().add_(1e-8)
            weights.addcmul_(mean, rate / denominator, value=-1 / (1 - 0.9**self.step_count))


def _compute_row_rms(rows: Tensor) -> Tensor:
    return rows.norm(dim=1, keepdim=True).div_(rows.shape[1] ** 0.5)


def _initialize_spectrally(pattern: _SparsityPattern, row_weights: Tensor, dim: int, rng: torch.Generator) -> Tensor:
    """Return encoder weights that project rows onto their leading singular vectors, rotated for sparsity."""
    damping = pattern.column_counts.clamp(min=1).float().pow(-_COLUMN_DAMPING)[:, None]
    basis = torch.randn(pattern.shape[1], min(dim + 10, *pattern.shape), generator=rng, device=rng.device)
    for _ in range(4):
        basis = damping * _orthonormalize_columns(
            damping * (pattern.transposed @ (row_weights * (pattern.matrix @ basis)))
        )
    basis = basis[:, :dim]
    codes = pattern.matrix @ basis
    whitening = torch.linalg.inv(torch.linalg.cholesky((codes.T @ (row_weights * codes)).double())).T.float()
    weights = basis @ (whitening @ _fit_varimax(normalize(codes @ whitening)))
    # A matrix of lower rank than `dim` repeats each axis, with alternating signs.
    repeats = -(-dim // weights.shape[1])
    weights = torch.cat([weights * (-1) ** repeat for repeat in range(repeats)], dim=1)[:, :dim]
    return weights / weights.square().mean().sqrt()


def _orthonormalize_columns(columns: Tensor) -> Tensor:
    """Return an orthonormal basis of `columns`, by descending singular value, without the numerical null space."""
    columns_float64 = columns.double()
    eigenvalues, directions = (part.flip(-1) for part in torch.linalg.eigh(columns_float64.T @ columns_float64))
    is_kept = eigenvalues > 1e-11 * eigenvalues[0]
    return (columns_float64 @ (directions[:, is_kept] * eigenvalues[is_kept].rsqrt())).float()


def _fit_varimax(codes: Tensor) -> Tensor:
    """Return the rotation that gives each of `codes` a few large positive values, which suits axis-aligned trees."""
    codes = codes[:: 1 + len(codes) // 20_000]
    rotation = torch.eye(codes.shape[1], device=codes.device)
    for _ in range(20):
        left, _, right = torch.linalg.svd(codes.T @ (codes @ rotation).pow_(3))
        rotation = left @ right
    return rotation * torch.where((codes @ rotation).pow_(3).sum(dim=0) < 0, -1.0, 1.0)
