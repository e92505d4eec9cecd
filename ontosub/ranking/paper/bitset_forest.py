"""Score every (subject, parent) pair with a forest, traversing each tree once for a whole tile of pairs.

A split tests either the subject's vector or the parent's, so the pairs that reach a node are always a
set of subjects times a set of parents. Both sets are bitsets, and a split is one AND with a
precomputed set. Nearly all leaves are pure, so a tree's votes are bits too, and are counted in binary.
"""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numba import njit, types
from numba.extending import intrinsic
from numpy.typing import NDArray

if TYPE_CHECKING:
    from sklearn.tree import DecisionTreeClassifier

Codes = NDArray[np.uint8]

LEVEL_COUNT = 64
"""Every feature is a code below this, so that the bitset of each threshold can be precomputed."""
_WORD_COUNT = 32
TILE_SIZE = 64 * _WORD_COUNT
"""The side of a tile. Its bits stay in the cache, and loops over a set are long enough to be vectorised."""


class BitsetForest(NamedTuple):
    """A forest as flat arrays. Its features are a subject's codes followed by a parent's."""

    roots: NDArray[np.int32]
    splits: NDArray[np.int32]
    """For each node its feature, the highest code that goes left, and its two children (-1 at a leaf)."""
    values: NDArray[np.float32]
    """The fraction of each node's samples that are edges."""

    @classmethod
    def from_estimators(cls, estimators: Iterable[DecisionTreeClassifier]) -> BitsetForest:
        """Flatten `estimators` that were fitted to codes, with the classes False and True."""
        starts, splits, values = [0], [], []
        for tree in (estimator.tree_ for estimator in estimators):
            children = np.column_stack([tree.children_left, tree.children_right])
            child_indices = np.where(children < 0, -1, children + starts[-1])
            splits.append(np.column_stack([tree.feature, np.floor(tree.threshold), child_indices]).astype(np.int32))
            values.append(tree.value[:, 0, 1].astype(np.float32))
            starts.append(starts[-1] + tree.node_count)
        return cls(np.array(starts[:-1], np.int32), np.concatenate(splits), np.concatenate(values))

    def score_pairs(self, subjects: Codes, parents: Codes) -> NDArray[np.float32]:
        """Return ``predict_proba`` for the codes of `subjects` (n, dim) and `parents` (m, dim), with shape (n, m)."""
        scores = np.empty((len(subjects), len(parents)), np.float32)
        for row in range(0, len(subjects), TILE_SIZE):
            subject_sets = _build_bitsets(subjects[row : row + TILE_SIZE])
            for column in range(0, len(parents), TILE_SIZE):
                block = scores[row : row + TILE_SIZE, column : column + TILE_SIZE]
                votes = np.zeros(block.shape, np.float32)
                counts = np.zeros((len(self.roots).bit_length(), len(block), _WORD_COUNT), np.uint64)
                _traverse_trees(
                    *self, subject_sets, _build_bitsets(parents[column : column + TILE_SIZE]), counts, votes
                )
                totals = np.zeros(block.shape, np.min_scalar_type(len(self.roots)))
                for bits in counts.view(np.uint8)[::-1]:
                    totals += totals
                    totals += np.unpackbits(bits, 1, block.shape[1], "little")
                votes += totals
                np.divide(votes, len(self.roots), out=block)
        return scores


def _count_trailing_zeros(context: Any, word: Any) -> Any:
    """Emit the one instruction that finds a word's lowest bit, which numba does not offer by name."""

    def generate_code(target: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], target.get_constant(types.boolean, True))

    return types.uint64(types.uint64), generate_code


_find_lowest_bit: Any = intrinsic(_count_trailing_zeros)


@njit(nogil=True)
def _build_bitsets(codes: Codes) -> NDArray[np.uint64]:
    """Return the rows of `codes` that are at most each level, as bitsets of shape (dim, levels, words)."""
    sets = np.zeros((codes.shape[1], LEVEL_COUNT, _WORD_COUNT), np.uint64)
    for row in range(len(codes)):
        for dimension in range(codes.shape[1]):
            sets[dimension, codes[row, dimension], row >> 6] |= np.uint64(1) << np.uint64(row & 63)
    for dimension in range(codes.shape[1]):
        for level in range(LEVEL_COUNT - 1):
            for word in range(_WORD_COUNT):
                sets[dimension, level + 1, word] |= sets[dimension, level, word]
    return sets


@njit(nogil=True, inline="always")
def _list_members(sets: NDArray[np.uint64], index: np.uint64, members: NDArray[np.uint32]) -> int:
    nonzero_words = np.uint64(0)
    for word in range(_WORD_COUNT):
        nonzero_words |= np.uint64(sets[index, word] != 0) << np.uint64(word)
    count = 0
    while nonzero_words:
        word_index = _find_lowest_bit(nonzero_words)
        nonzero_words &= nonzero_words - np.uint64(1)
        bits = sets[index, word_index]
        while bits:
            members[count] = np.uint64(64) * word_index + _find_lowest_bit(bits)
            bits &= bits - np.uint64(1)
            count += 1
    return count


@njit(nogil=True)
def _traverse_trees(
    roots: NDArray[np.int32],
    splits: NDArray[np.int32],
    values: NDArray[np.float32],
    subject_sets: NDArray[np.uint64],
    parent_sets: NDArray[np.uint64],
    counts: NDArray[np.uint64],
    votes: NDArray[np.float32],
) -> None:
    """Add the votes of pure leaves to `counts`, a matrix of bits for each binary digit, and the others to `votes`."""
    leaf_bits = np.zeros_like(counts[0])
    width = len(subject_sets)
    threshold_sets = np.concatenate((subject_sets, parent_sets))
    # Pending nodes hold disjoint rectangles, and each is the other half of a proper split on the way down.
    stack = np.empty(2 * TILE_SIZE, np.int32)
    sets = np.empty((4 * TILE_SIZE + 4, _WORD_COUNT), np.uint64)
    rows, columns = np.empty(TILE_SIZE, np.uint32), np.empty(TILE_SIZE, np.uint32)
    for root in roots:
        sets[0], sets[1] = subject_sets[0, -1], parent_sets[0, -1]
        node, depth = root, 0
        while True:
            feature, level = np.uint64(splits[node, 0]), np.uint64(splits[node, 1])
            left, right = splits[node, 2], splits[node, 3]
            if left >= 0:
                side = np.uint64(feature >= width)
                tested, other = np.uint64(2 * depth) + side, np.uint64(2 * depth + 1) - side
                goes_left = goes_right = np.uint64(0)
                for word in range(_WORD_COUNT):
                    goes_left |= sets[tested, word] & threshold_sets[feature, level, word]
                    goes_right |= sets[tested, word] & ~threshold_sets[feature, level, word]
                if goes_left and goes_right:
                    for word in range(_WORD_COUNT):
                        sets[tested + np.uint64(2), word] = sets[tested, word] & threshold_sets[feature, level, word]
                    for word in range(_WORD_COUNT):
                        sets[tested, word] &= ~threshold_sets[feature, level, word]
                    for word in range(_WORD_COUNT):
                        sets[other + np.uint64(2), word] = sets[other, word]
                    stack[depth] = right
                    depth += 1
                node = left if goes_left else right
                continue
            value = values[node]
            if value == 1:
                parents = sets[2 * depth + 1]
                for row in range(_list_members(sets, np.uint64(2 * depth), rows)):
                    subject = rows[row]
                    for word in range(_WORD_COUNT):
                        leaf_bits[subject, word] |= parents[word]
            elif value:
                column_count = _list_members(sets, np.uint64(2 * depth + 1), columns)
                for row in range(_list_members(sets, np.uint64(2 * depth), rows)):
                    for column in range(column_count):
                        votes[rows[row], columns[column]] += value
            if not depth:
                break
            depth -= 1
            node = stack[depth]
        _add_bits(leaf_bits.ravel(), counts.reshape(len(counts), -1))


@njit(nogil=True)
def _add_bits(bits: NDArray[np.uint64], digits: NDArray[np.uint64]) -> None:
    """Add `bits` to the binary counters in `digits`. No counter overflows, so `bits` ends as zero."""
    for digit in digits:
        for word in range(len(bits)):
            digit[word], bits[word] = digit[word] ^ bits[word], digit[word] & bits[word]
