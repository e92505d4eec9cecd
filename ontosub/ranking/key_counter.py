"""A multiset of integer keys with vectorized lookup."""

import numpy as np
from numpy.typing import NDArray

Hashes = NDArray[np.int64]


class KeyCounter:
    """The number of occurrences of each value in `hashes`."""

    def __init__(self, hashes: Hashes) -> None:
        self.keys, self.first_indices, counts = np.unique(hashes, return_index=True, return_counts=True)
        self._counts = np.append(counts, 0)
        # Nearly every lookup is a miss, which this one-hash Bloom filter detects without a binary search.
        self._bloom_filter = np.zeros(1 << (16 * len(self.keys)).bit_length(), bool)
        self._bloom_filter[self.keys & (len(self._bloom_filter) - 1)] = True

    def find_indices(self, hashes: Hashes) -> NDArray[np.intp]:
        """Return the index in `keys` of each of `hashes`, or -1, with the shape of `hashes`."""
        indices = np.full(hashes.shape, -1)
        may_exist = self._bloom_filter[hashes & (len(self._bloom_filter) - 1)]
        queries = hashes[may_exist]
        positions = np.minimum(np.searchsorted(self.keys, queries), len(self.keys) - 1)
        indices[may_exist] = np.where(self.keys[positions] == queries, positions, -1)
        return indices

    def __getitem__(self, hashes: Hashes) -> NDArray[np.intp]:
        return self._counts[self.find_indices(hashes)]
