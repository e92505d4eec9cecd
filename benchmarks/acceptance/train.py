"""Rebuild the acceptance model, and cross-validate it by leaving whole ontologies out.

    python -m benchmarks.acceptance.train DATA CLONES CACHE

CLONES holds a clone of each repository in ``ontologies.tsv``, at OWNER/NAME. CACHE keeps each ontology's features:
empty it after changing a feature.
"""

import argparse
from itertools import starmap
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import special
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold

from benchmarks.acceptance.examples import Examples, load_examples, read_verdicts
from benchmarks.acceptance.metrics import print_calibration
from benchmarks.acceptance.sources import read_sources
from ontosub.ranking.acceptance.model import WEIGHTS_PATH, AcceptanceModel, expand_features
from ontosub.ranking.weights import save_weights

TARGETS = {"right": 1.0, "unsure": 0.3, "wrong": 0.0}
REGULARIZATION = 100.0
ACCEPTANCE_FEATURE_SCALE = 1.5
"""Multiplies the second stage's own features after standardization, which regularizes them less."""
GO_WEIGHT = 0.35
"""GO has a third of the rows, counting both variants, and would otherwise dominate."""
HIDDEN_ROW_COUNT, MIN_HIDDEN_LOGIT = 200, -2
"""Rows of the ``.hidden`` variants teach the model about ontologies with many gaps."""
UNCONFIRMED_TARGET = 0.2
"""An edge that the intact ontology does not entail is unlabelled, not wrong."""
FOLD_COUNT = 5


def label_examples(variant: str, examples: Examples) -> tuple[NDArray, NDArray, NDArray]:
    """Return the features (rows, features), the targets and the `variant` name of the labelled rows of `examples`."""
    features, names, iris, pairs, confirmations = examples
    if variant.endswith(".hidden"):
        logits = 3 * features[:, names.tolist().index("acceptance.fine_tuned_logit")]
        rows = np.random.default_rng(0).permutation(np.flatnonzero(logits > MIN_HIDDEN_LOGIT))[:HIDDEN_ROW_COUNT]
        targets = np.full(len(pairs), UNCONFIRMED_TARGET)
    else:
        verdicts, iri_list = read_verdicts(variant.partition(".")[0]), iris.tolist()
        targets = np.array([TARGETS.get(verdicts.get((iri_list[s], iri_list[p])), -1) for s, p in pairs.tolist()])
        rows = np.flatnonzero(targets >= 0)
    # An edge that the curators' own release entails is right, whatever its verdict.
    return features[rows].astype(np.float32), np.maximum(targets, confirmations)[rows], np.full(len(rows), variant)


def fit_logistic(
    features: NDArray, targets: NDArray, weights: NDArray, scales: NDArray, alpha: float = REGULARIZATION
) -> AcceptanceModel:
    """Fit soft `targets` with row `weights` and the L2 penalty `alpha`, on `features` standardized to `scales`."""
    mean, factors = features.mean(axis=0), scales / (features.std(axis=0) + 0.1)
    inputs, labels = np.tile((features - mean) * factors, (2, 1)), np.repeat([1, 0], len(targets))
    weights = np.append(weights * targets, weights * (1 - targets))
    rows = weights > 0
    model = LogisticRegression(alpha=alpha, solver="newton-cholesky").fit(inputs[rows], labels[rows], weights[rows])
    coefficients = model.coef_[0] * factors
    return AcceptanceModel(coefficients, model.intercept_[0] - mean @ coefficients)


def fit_model(
    features: NDArray, targets: NDArray, weights: NDArray, has_verdict: NDArray, scales: NDArray
) -> AcceptanceModel:
    """Fit a model to the rows in `has_verdict` and one to those of high ``incompleteness``, which blends the two."""
    masks = has_verdict, features[:, -1] > 0.5
    intact, incomplete = (fit_logistic(features[mask], targets[mask], weights[mask], scales) for mask in masks)
    coefficients = np.append(intact.coefficients, incomplete.coefficients - intact.coefficients)
    coefficients[len(scales) - 1] += incomplete.intercept - intact.intercept
    return AcceptanceModel(coefficients, intact.intercept)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("directories", type=Path, nargs=3, metavar="DIRECTORY")
    directories = parser.parse_args().directories
    examples = {source.name: load_examples(source, *directories) for source in read_sources() if source.role == "train"}
    names = next(iter(examples.values())).feature_names
    scales = np.where(np.strings.startswith(names, "acceptance."), ACCEPTANCE_FEATURE_SCALE, 1)
    features, targets, variants = map(np.concatenate, zip(*starmap(label_examples, examples.items()), strict=True))
    ontologies, has_verdict = np.strings.partition(variants, ".")[0], ~np.strings.endswith(variants, ".hidden")
    weights = np.where(ontologies == "go", GO_WEIGHT, 1)

    logits, is_right = np.zeros(len(targets)), targets == 1
    for training_rows, rows in GroupKFold(FOLD_COUNT).split(features, groups=ontologies):
        model = fit_model(*(array[training_rows] for array in (features, targets, weights, has_verdict)), scales)
        logits[rows] = model.compute_logits(expand_features(features[rows]))
    # Platt scaling on logits from models that saw no pair of the same ontology. Unsure counts as wrong.
    (slope,), offset = fit_logistic(
        logits[:, None], is_right.astype(float), weights * has_verdict, np.ones(1), alpha=1e-3
    )
    print(f"{len(set(ontologies))} ontologies, Platt slope {slope:.2f}, offset {offset:.2f}")
    for name, mask in (("Verdicts", has_verdict), ("Hidden edges", ~has_verdict)):
        print(f"{name}: {mask.sum():,} rows, cross-validated AUC {roc_auc_score(is_right[mask], logits[mask]):.3f}")
        print_calibration(special.expit(slope * logits[mask] + offset), is_right[mask])

    coefficients, intercept = fit_model(features, targets, weights, has_verdict, scales)
    model = AcceptanceModel(np.float32(slope * coefficients), np.float32(slope * intercept + offset))
    save_weights(WEIGHTS_PATH, model._asdict(), names.tolist())


if __name__ == "__main__":
    main()
