"""The choice of device, and the Adam loop that the knowledge-graph embeddings and ELEm share."""

from collections.abc import Callable, Iterable
from math import ceil

import torch
from torch import Tensor

from ontosub.embeddings.embedding import STAGE
from ontosub.progress import Progress

_EPOCHS = 200
_MAX_BATCH_SIZE = 32_768
_LEARNING_RATE = 0.02


def select_device() -> torch.device:
    """Return the CUDA device if torch finds one, and else the CPU."""
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def minimize_loss(
    parameters: Iterable[Tensor], compute_loss: Callable[[float], Tensor], example_count: int, progress: Progress
) -> None:
    """Train `parameters` in place for `_EPOCHS` epochs, with a linearly decaying learning rate.

    Args:
        parameters: The tensors to optimize.
        compute_loss: Returns the loss on a random batch, given the fraction of the examples to sample.
        example_count: The size of the training set.
        progress: Receives the completed fraction, and raises to cancel.
    """
    batch_count = ceil(example_count / _MAX_BATCH_SIZE)
    step_count = _EPOCHS * batch_count
    optimizer = torch.optim.Adam(parameters, _LEARNING_RATE, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, step_count)
    for step in range(step_count):
        progress(STAGE, step / step_count)
        optimizer.zero_grad()
        compute_loss(1 / batch_count).backward()
        optimizer.step()
        schedule.step()


def sample_rows(rows: Tensor, fraction: float, rng: torch.Generator) -> Tensor:
    """Return `fraction` of `rows`, rounded up, sampled without replacement."""
    return rows[torch.randperm(len(rows), generator=rng, device=rows.device)[: ceil(fraction * len(rows))]]
