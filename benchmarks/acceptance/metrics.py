"""Precision by tier and by score band."""

import numpy as np
from numpy.typing import NDArray

from ontosub.suggestion import TIER_THRESHOLDS


def print_calibration(scores: NDArray[np.floating], is_right: NDArray[np.bool_]) -> None:
    """Print the mean of `scores` and of `is_right` in each tier and in each band of 0.2."""
    likely, possible = TIER_THRESHOLDS["likely"], TIER_THRESHOLDS["possible"]
    ranges = {"likely": (likely, np.inf), "possible": (possible, likely), "queue": (possible, np.inf)}
    ranges |= {f"{band / 5:.1f}-{(band + 1) / 5:.1f}": (band / 5, (band + 1) / 5) for band in range(5)}
    for name, (low, high) in ranges.items():
        if (mask := (scores >= low) & (scores < high)).any():
            counts = f"{is_right[mask].sum():5} right of {mask.sum():5}"
            print(f"{name:9}{counts}, precision {is_right[mask].mean():.2f}, mean score {scores[mask].mean():.2f}")
