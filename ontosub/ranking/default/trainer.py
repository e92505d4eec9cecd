"""The loss and the optimizer of the scoring network."""

from collections.abc import Iterable

import torch
from torch import Tensor
from torch.nn.functional import logsigmoid, softplus
from torch.optim.adam import adam

from ontosub.ranking.default.network import MASKED_LOGIT, Network
from ontosub.ranking.default.training_examples import TrainingBatch

BATCH_SIZE = 128
_POINTWISE_LOSS_WEIGHT = 0.4
"""The weight of the binary loss, which makes scores comparable across subjects, relative to the ranking loss."""
_WARMUP_STEPS = 15
_BETA1, _BETA2 = 0.9, 0.98
_BLOCK_SIZE = 64
_HAS_PARENT_WEIGHT = 2.0
"""The weight in the ranking loss of a subject that keeps a parent. Most subjects in real ontologies have one."""
_HAS_BFLOAT16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))


class Trainer:
    """Trains `network` with `weight_decay`, and a `learning_rate` that decays linearly to zero.

    Weight matrices take orthogonalized steps as in Muon (https://kellerjordan.github.io/posts/muon/), which suits
    strongly correlated features. Other parameters use Adam. `torch.optim.Muon` always computes in bfloat16, which most
    processors emulate, and the optimizer classes take a second to import, hence the functional form of Adam.
    """

    def __init__(self, network: Network, learning_rate: float, weight_decay: float) -> None:
        self._network, self._learning_rate, self._weight_decay, self._step = network, learning_rate, weight_decay, 0
        self._momenta = {p: torch.zeros_like(p) for p in network.parameters() if p.ndim == 2 and min(p.shape) > 8}
        self._vectors: list[Tensor] = [p for p in network.parameters() if p not in self._momenta]
        self._moments = [[torch.zeros_like(p) for p in self._vectors] for _ in range(2)]
        self._adam_steps = [torch.zeros(()) for _ in self._vectors]

    def train_step(self, batches: Iterable[TrainingBatch], progress_fraction: float) -> None:
        """Take one step on the summed loss of `batches`. `progress_fraction` is the completed part of the training."""
        self._step += 1
        rate = self._learning_rate * min(self._step / _WARMUP_STEPS, 1) * max(1 - progress_fraction, 0.02)
        self._network.zero_grad()
        for batch in batches:
            self._compute_loss(batch).backward()
        with torch.no_grad(), _enable_autocast():
            for parameter in self._network.parameters():
                parameter.mul_(1 - rate * self._weight_decay)
            for matrix, momentum in self._momenta.items():
                momentum.lerp_(gradient := _get_gradient(matrix), 1 - _BETA1)
                update = _orthogonalize_matrix(gradient.lerp(momentum, _BETA1)) * (0.4 * max(matrix.shape) ** 0.5)
                matrix.sub_(update, alpha=rate)
            # The factor on `rate` cancels Adam's first-moment bias correction, to match the momentum above.
            options: dict = {"beta1": _BETA1, "beta2": _BETA2, "lr": rate * (1 - _BETA1**self._step), "eps": 1e-8}
            options |= {"amsgrad": False, "weight_decay": 0, "maximize": False}
            gradients, (means, variances) = list(map(_get_gradient, self._vectors)), self._moments
            adam(self._vectors, gradients, means, variances, [], self._adam_steps, **options)

    def _compute_loss(self, batch: TrainingBatch) -> Tensor:
        with _enable_autocast():
            output = self._network.forward(batch.inputs)
        targets = torch.from_numpy(batch.targets)
        shortlist_targets = targets.gather(1, output.shortlist)
        log_positive = logsigmoid(output.listwise_logits) + torch.from_numpy(batch.label_frequencies).log()[:, None]
        log_negative = torch.log1p(-log_positive.exp().clamp(max=1 - 1e-6))
        binary = -torch.where(shortlist_targets, log_positive, log_negative).sum(1) @ torch.from_numpy(batch.weights)
        ranking = 0.5 * _compute_ranking_loss(output.pointwise_logits, targets)
        ranking = ranking + _compute_ranking_loss(output.listwise_logits, shortlist_targets)
        ranking = ranking @ (1 + (_HAS_PARENT_WEIGHT - 1) * torch.from_numpy(batch.has_parent))
        return (ranking + _POINTWISE_LOSS_WEIGHT * binary) / BATCH_SIZE


def _get_gradient(parameter: Tensor) -> Tensor:
    assert parameter.grad is not None
    return parameter.grad


def _enable_autocast() -> torch.autocast:
    return torch.autocast("cpu", enabled=_HAS_BFLOAT16)


def _compute_ranking_loss(logits: Tensor, targets: Tensor) -> Tensor:
    """Sum each row's cross-entropy of each positive in `targets` against the negatives, so positives do not compete."""
    negatives = logits.masked_fill(targets, MASKED_LOGIT).logsumexp(1, keepdim=True)
    return (softplus(negatives - logits) * targets).sum(1)


def _orthogonalize_matrix(matrix: Tensor) -> Tensor:
    """Bring the singular values of each block of rows of `matrix` near 1, by Newton-Schulz iteration."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonalize_matrix(matrix.T).T
    blocks = matrix.unflatten(0, (-(-len(matrix) // _BLOCK_SIZE), -1))
    blocks = blocks / (blocks.norm(dim=(1, 2), keepdim=True) + 1e-7)
    for _ in range(4):
        gram = blocks @ blocks.mT
        blocks = torch.baddbmm(blocks, torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315), blocks, beta=3.4445)
    return blocks.flatten(0, 1)
