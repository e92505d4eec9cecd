"""Rewrite rules between labels, such as *X catabolic process* to *X metabolic process*.

The hash of a label is the sum of the hashes of its words. Shared words cancel in the difference of two label hashes,
so that difference identifies the rule that rewrites one label into the other.
"""

from dataclasses import dataclass

import numpy as np

from ontosub.ontology import Ids
from ontosub.ranking.corpus.texts import TextIndex
from ontosub.ranking.kernels import (
    Matrix,
    build_matrix,
    dot_rows,
    get_entry_rows,
    replace_values,
    scale_columns,
    select_top_k,
    sum_rows,
    transpose_matrix,
)
from ontosub.ranking.key_counter import Hashes, KeyCounter

_LOOKUPS_PER_ENTITY = 600
_BLOCK_SIZE = 2_000_000


@dataclass(frozen=True)
class RuleMatches:
    """All pairs of entities whose labels are related by a rule from a given set. Arrays have shape (pairs,)."""

    subjects: Ids
    parents: Ids
    rules: Hashes
    rule_counts: KeyCounter


class RewriteIndex:
    """The label hashes of `texts`. `subjects` and `parents` are ids of shape (pairs,) in every method."""

    def __init__(self, texts: TextIndex) -> None:
        self._words, self._word_counts = texts.label_words, texts.label_counts
        # The hash of a word is a product of two factors that are exact in float32, so that a sparse dot product sums
        # the hashes of the words that two labels share.
        random = np.random.default_rng(0)
        left, right = random.integers(1 << 22, 1 << 23, (2, self._words.shape[1]))
        self._factors = scale_columns(self._words, left), scale_columns(self._words, right)
        self._label_hashes: Hashes = self._word_counts.astype(np.int64) @ (left * right)
        self._word_set_hashes: Hashes = self._words.astype(np.int64) @ (left * right)
        bigrams = texts.label_bigrams
        self._bigram_hashes: Hashes = bigrams.astype(np.int64) @ random.integers(1 << 52, size=bigrams.shape[1])
        self._label_counts = KeyCounter(self._label_hashes)
        self.homonym_counts = self._label_counts[self._label_hashes] - 1
        """The number of other entities with the same bag of label words."""

    def hash_rules(self, subjects: Ids, parents: Ids) -> Hashes:
        """Return the hash of the rule that rewrites each label of `subjects` into that of `parents`."""
        return self._label_hashes[parents] - self._label_hashes[subjects]

    def hash_contextual_rules(self, subjects: Ids, parents: Ids) -> Hashes:
        """Return rule hashes for `subjects` and `parents` that include the words adjacent to each change."""
        return self._bigram_hashes[parents] - self._bigram_hashes[subjects]

    def find_contrasts(self, left: Ids, right: Ids) -> Matrix:
        """Weight the word pairs that alone distinguish labels of `left` and `right`, with shape (words, words)."""
        difference = self._words[left] - self._words[right]
        swaps = difference[np.flatnonzero((np.diff(difference.indptr) == 2) & (sum_rows(difference) == 0))]
        shape = (self._words.shape[1],) * 2
        counts = build_matrix(swaps.indices[swaps.data > 0], swaps.indices[swaps.data < 0], 1.0, shape)
        return select_top_k(replace_values(counts, counts.data / (counts.data + 3)), 24)

    def hash_changed_words(self, subjects: Ids, parents: Ids) -> tuple[Hashes, Hashes]:
        """Return the hashes of the words that each rule from `subjects` to `parents` removes, and that it adds."""
        shared = dot_rows(*self._factors, subjects, parents).astype(np.int64)
        return self._word_set_hashes[subjects] - shared, self._word_set_hashes[parents] - shared

    def find_matches(self, subjects: Ids, parents: Ids) -> RuleMatches:
        """Return every pair that is related by the rule of some pair of `subjects` and `parents`."""
        examples = KeyCounter(self.hash_rules(subjects, parents))
        first = examples.first_indices
        difference = self._word_counts[subjects[first]] - self._word_counts[parents[first]]
        postings = transpose_matrix(self._words)
        frequency = np.diff(postings.indptr)
        # One label of every match contains the rarest word of the rule.
        rarest = select_top_k(replace_values(difference, 1 / frequency[difference.indices]), 1)
        order = np.argsort(frequency[rarest.indices], kind="stable")
        budget = _BLOCK_SIZE + _LOOKUPS_PER_ENTITY * len(self._label_hashes)
        selected = np.sort(order[np.cumsum(frequency[rarest.indices[order]]) <= budget])
        rules, words = get_entry_rows(rarest)[selected], rarest.indices[selected]
        is_removed = dot_rows(difference, build_matrix(rules, words, 1.0, difference.shape), rules, rules) > 0

        labels, pairs = self._label_counts, []
        boundaries = np.flatnonzero(np.diff(np.cumsum(frequency[words]) // _BLOCK_SIZE)) + 1
        for block in np.split(np.arange(len(rules)), boundaries):
            queries = postings[words[block]]
            rule_rows = block[get_entry_rows(queries)]
            offsets = np.where(is_removed, 1, -1)[rule_rows] * examples.keys[rules[rule_rows]]
            indices = labels.find_indices(self._label_hashes[queries.indices] + offsets)
            is_match = indices >= 0
            source, target = queries.indices[is_match], labels.first_indices[indices[is_match]]
            pairs.append(np.where(is_removed[rule_rows[is_match]], [source, target], [target, source]).astype(np.int32))
        subject_ids, parent_ids = np.concatenate(pairs, axis=1)
        matched_rules = self.hash_rules(subject_ids, parent_ids)
        return RuleMatches(subject_ids, parent_ids, matched_rules, KeyCounter(matched_rules))
