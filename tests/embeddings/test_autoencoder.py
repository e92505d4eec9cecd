import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from torch.nn.functional import binary_cross_entropy_with_logits, normalize

from ontosub.embeddings import autoencoder
from ontosub.embeddings.autoencoder import Autoencoder, train_autoencoder
from ontosub.progress import ignore_progress


def build_random_matrix(rows, columns, density=0.2, seed=0):
    random = np.random.default_rng(seed)
    ones = random.random((rows, columns)) < density
    ones[np.arange(rows), random.integers(columns, size=rows)] = True
    return sparse.csr_array(ones)


def compute_dense_loss(matrix, encoder, bias, decoder):
    target = torch.tensor(matrix.toarray(), dtype=torch.float32, device=encoder.device)
    codes = (autoencoder._CODE_NORM * normalize(target @ encoder) + bias).relu()
    weights = torch.where(target > 0, 1, autoencoder._ZERO_WEIGHT) / target.sum(dim=1, keepdim=True).sqrt()
    logits = codes @ decoder[:, :-1].T + decoder[:, -1]
    return binary_cross_entropy_with_logits(logits, target, weights, reduction="sum")


@pytest.mark.parametrize(("zeros_per_row", "sample_count", "tolerance"), [(128, 1, 1e-4), (7, 400, 0.05)])
def test_sampled_gradients_average_to_those_of_the_dense_loss(zeros_per_row, sample_count, tolerance, monkeypatch):
    monkeypatch.setattr(autoencoder, "_ZEROS_PER_ROW", zeros_per_row)
    matrix = build_random_matrix(19, 31)
    network = Autoencoder(matrix, 4, seed=0)
    network.decoder.normal_(std=0.3, generator=network.rng)
    weights = [tensor.clone().requires_grad_() for tensor in network.weights]
    exact_gradients = torch.autograd.grad(compute_dense_loss(matrix, *weights), weights)
    for estimates, expected in zip(
        zip(*(network.compute_gradients() for _ in range(sample_count)), strict=True), exact_gradients, strict=True
    ):
        assert (torch.stack(estimates).mean(dim=0) - expected).norm() < tolerance * expected.norm()


def test_training_lowers_the_dense_loss():
    matrix = build_random_matrix(40, 300, density=0.03)
    network = Autoencoder(matrix, 30, seed=0)
    before, optimizer = compute_dense_loss(matrix, *network.weights), autoencoder._RowAdam(network.weights)
    for _ in range(autoencoder.STEP_COUNT):
        optimizer.step(network.compute_gradients())
    assert compute_dense_loss(matrix, *network.weights) < before / 3


@given(st.integers(1, 40), st.integers(1, 40), st.sampled_from([0, 0.1, 1]), st.sampled_from([1, 5, 50]))
def test_codes_are_finite_and_equal_for_equal_rows(rows, columns, density, dim):
    unique_rows = build_random_matrix(rows, columns, density)
    codes = train_autoencoder(sparse.vstack([unique_rows, unique_rows], format="csr"), dim, 0, ignore_progress)
    assert codes.shape == (2 * rows, dim)
    assert 0 <= codes.min() <= codes.max() < np.inf
    np.testing.assert_allclose(codes[:rows], codes[rows:], atol=1e-5)
