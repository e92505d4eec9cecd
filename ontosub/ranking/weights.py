"""Shipped model weights, stored with the names of the features that they were trained on."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray


def save_weights(path: Path, weights: Mapping[str, NDArray], feature_names: Sequence[str]) -> None:
    """Write `weights` and `feature_names` to the npz file at `path`."""
    np.savez_compressed(path, allow_pickle=False, feature_names=np.array(feature_names), **weights)


def load_weights(path: Path, feature_names: Sequence[str] | None) -> dict[str, NDArray]:
    """Read the weights at `path`. Raise `ValueError` if `feature_names` are given and differ from the stored ones."""
    with np.load(path) as file:
        weights = dict(file)
    stored_names = weights.pop("feature_names").tolist()
    if feature_names is not None and stored_names != list(feature_names):
        difference = sorted({*stored_names} ^ {*feature_names}) or "their order"
        raise ValueError(
            f"{path.name} was trained on other features and must be rebuilt. The difference: {difference}."
        )
    return weights
