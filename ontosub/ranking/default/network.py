"""The scoring network: a pointwise MLP over all candidates, then a listwise stage over the top 16."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import linear, silu

from ontosub.ranking.features.batch import CandidateBatch
from ontosub.ranking.weights import load_weights

PRIOR_PATH = Path(__file__).with_name("prior.npz")
SHORTLIST_SIZE = 16
MASKED_LOGIT = -1e4
_POINTWISE_WIDTH, _LISTWISE_WIDTH, _MESSAGE_WIDTH = 32, 112, 24
_CONTEXT_SCALE = 0.2
"""Scales the list maxima, which would otherwise dominate the features of the pair."""


class NetworkOutput(NamedTuple):
    """The logits of a batch."""

    pointwise_logits: Tensor
    """Shape (subjects, candidates)."""
    shortlist: Tensor
    """The columns that the listwise stage reranked, with shape (subjects, `SHORTLIST_SIZE`)."""
    listwise_logits: Tensor
    """The shape of `shortlist`."""

    def merge_logits(self) -> Tensor:
        """Return logits of shape (subjects, candidates), with all other candidates shifted below the shortlist."""
        offsets = self.listwise_logits.amin(1) - self.pointwise_logits.gather(1, self.shortlist).amin(1)
        shifted_logits = self.pointwise_logits + (offsets.detach() - 0.01)[:, None]
        return shifted_logits.scatter(1, self.shortlist, self.listwise_logits)


class Network(nn.Module):
    """Scores candidate lists with `feature_count` features.

    The listwise stage passes messages along the hierarchy between candidates, so that a class is penalized when its
    own child is an equally likely parent.
    """

    mean: Tensor
    scale: Tensor

    def __init__(self, feature_count: int) -> None:
        super().__init__()
        # Saved runs store the parameters in this order.
        self.register_buffer("mean", torch.zeros(feature_count))
        self.register_buffer("scale", torch.ones(feature_count))
        self.context = nn.Linear(2 * feature_count, _POINTWISE_WIDTH + 2 * _LISTWISE_WIDTH)
        self.pointwise_input = nn.Linear(feature_count, _POINTWISE_WIDTH)
        self.pointwise_output = nn.Linear(_POINTWISE_WIDTH, 1)
        self.listwise_input = nn.Linear(feature_count, _LISTWISE_WIDTH)
        self.score_projection = nn.Linear(2, _LISTWISE_WIDTH, bias=False)
        self.residual = nn.Linear(_LISTWISE_WIDTH, _LISTWISE_WIDTH)
        self.message = nn.Linear(_LISTWISE_WIDTH, 1 + _MESSAGE_WIDTH)
        self.update = nn.Linear(_LISTWISE_WIDTH + 2 * _MESSAGE_WIDTH + 3, _LISTWISE_WIDTH)
        self.pooling = nn.Linear(_LISTWISE_WIDTH, _LISTWISE_WIDTH)
        self.output = nn.Linear(_LISTWISE_WIDTH, 1)
        nn.init.constant_(self.output.bias, -4)

    @classmethod
    def from_weights(cls, weights: Mapping[str, NDArray]) -> Network:
        """Rebuild a network from the `weights` of `export_weights`, by position: version 0.1 used other keys."""
        network = cls(len(weights["mean"]))
        network.load_state_dict(dict(zip(network.state_dict(), map(torch.from_numpy, weights.values()), strict=True)))
        return network

    def export_weights(self) -> dict[str, NDArray]:
        """Return the state as NumPy arrays."""
        return {name: values.numpy().copy() for name, values in self.state_dict().items()}

    def forward(self, batch: CandidateBatch, features: Tensor | None = None) -> NetworkOutput:
        """Score `batch`. Pass its `features` as a tensor to take gradients with respect to them."""
        features = torch.from_numpy(batch.features) if features is None else features
        maxima, is_candidate = torch.from_numpy(batch.maxima), torch.from_numpy(batch.is_candidate)
        context = self.context(((maxima - self.mean) * self.scale * _CONTEXT_SCALE).flatten(1)[:, None])
        pointwise_shift, shift, gate = context.split([_POINTWISE_WIDTH, _LISTWISE_WIDTH, _LISTWISE_WIDTH], -1)

        weight, bias = self._fuse_standardization(self.pointwise_input)
        hidden = torch.baddbmm(bias + pointwise_shift, features.mT, weight.T.expand(len(features), -1, -1)).relu_()
        pointwise = self.pointwise_output(hidden).squeeze(-1).float().masked_fill(~is_candidate, MASKED_LOGIT)

        top_logits, shortlist = pointwise.detach().topk(min(SHORTLIST_SIZE, pointwise.shape[1]))
        is_padding = ~is_candidate.gather(1, shortlist)
        inputs = features.mT[torch.arange(len(features))[:, None], shortlist]
        scores = torch.stack([top_logits.softmax(1), top_logits.log_softmax(1).clamp(min=-12) / 4], -1)
        hidden = linear(inputs, *self._fuse_standardization(self.listwise_input)) + self.score_projection(scores)
        hidden = silu(hidden + shift) * (2 * gate.sigmoid())
        hidden = hidden + silu(self.residual(hidden))

        outputs = self.message(hidden)
        attention = (outputs[..., 0] + top_logits).masked_fill(is_padding, MASKED_LOGIT).softmax(1)[..., None]
        attention = attention.to(hidden.dtype)
        messages = torch.cat([attention, attention * outputs[..., 1:]], -1)
        ancestry = torch.from_numpy(batch.compute_ancestry(shortlist.numpy()))
        aggregated_messages = torch.cat([hidden, attention, ancestry @ messages, ancestry.mT @ messages], -1)
        hidden = hidden + silu(self.update(aggregated_messages) + self.pooling(attention.mT @ hidden))
        listwise = self.output(hidden).squeeze(-1).float().masked_fill(is_padding, MASKED_LOGIT)
        return NetworkOutput(pointwise, shortlist, listwise)

    def _fuse_standardization(self, layer: nn.Linear) -> tuple[Tensor, Tensor]:
        """Return the weight and bias of `layer` with `mean` and `scale` folded in, to save a pass over the pairs."""
        weight = layer.weight * self.scale
        return weight, layer.bias - (weight * self.mean).sum(1)


def load_prior(feature_names: list[str] | None = None) -> Network:
    """Load the network that ``benchmarks/prior.py`` pretrained, and check any `feature_names` against its own."""
    return Network.from_weights(load_weights(PRIOR_PATH, feature_names))


def restore_network(weights: Mapping[str, NDArray]) -> Network:
    """Rebuild a fine-tuned network, or return the prior if `weights` is empty or derives from a different prior."""
    prior = load_prior()
    return Network.from_weights(weights) if np.array_equal(weights.get("mean", ()), prior.mean) else prior
