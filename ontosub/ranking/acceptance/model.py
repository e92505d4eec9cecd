"""The acceptance model: a logistic regression, trained by ``benchmarks/acceptance``."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ontosub.ranking.kernels import Values
from ontosub.ranking.weights import load_weights

WEIGHTS_PATH = Path(__file__).with_name("weights.npz")


class AcceptanceModel(NamedTuple):
    """The weights, with feature standardization and calibration folded in."""

    coefficients: Values
    """Shape (inputs,)."""
    intercept: Values
    """Shape ()."""

    def compute_logits(self, inputs: Values) -> Values:
        """Return the log odds of acceptance for each row of `inputs`, of shape (pairs, inputs)."""
        return (inputs * self.coefficients).sum(axis=1) + self.intercept


def expand_features(features: Values) -> Values:
    """Append to `features` (pairs, features) its product with its last column, ``incompleteness``.

    Parentless terms of an ontology that has many thereby get weights of their own.
    """
    return np.hstack([features, features * features[:, -1:]])


@cache
def load_model(feature_names: tuple[str, ...]) -> AcceptanceModel:
    """Load the shipped model, and check that it was trained on `feature_names`."""
    return AcceptanceModel(**load_weights(WEIGHTS_PATH, feature_names))
