"""Statistics of one version of the hierarchy.

Training computes them with one fold of the edges hidden, so that no edge leaks into its own features.
"""

import numpy as np

from ontosub.ontology import Hierarchy
from ontosub.ranking.corpus.index import CorpusIndex, collect_rule_examples
from ontosub.ranking.kernels import (
    Matrix,
    Values,
    binarize_matrix,
    build_matrix,
    gather_values,
    get_entry_rows,
    multiply_top_k,
    normalize_l1,
    normalize_l2,
    replace_values,
    scale_columns,
    select_top_k,
    sum_rows,
    transpose_matrix,
)
from ontosub.ranking.key_counter import KeyCounter

TOP_K = 32
"""The number of entries kept in each row of most sparse products."""
MAX_ANCESTORS = 96
MAX_DEPTH = 16
DEPTH_DECAY = 0.8
_SUPPORT_WEIGHTS = {"edge": 1, "grandparent": 0.3, "link": 0.3}


class HierarchyStatistics:
    """The sparse matrices of `hierarchy` and `index` from which candidates and features are computed."""

    def __init__(self, index: CorpusIndex, hierarchy: Hierarchy) -> None:
        self.index, self.corpus, self.hierarchy = index, index.corpus, hierarchy
        self._compute_ancestors()
        self._compute_child_profiles()
        self._count_word_changes()
        self._count_transitions()
        self._count_rules()
        self._predict_ancestors()
        self._generalize_restrictions()

    def _compute_ancestors(self) -> None:
        """Find the nearest ancestors. `MAX_DEPTH` and `MAX_ANCESTORS` keep the cost linear at any depth."""
        self.parents, self.children = map(binarize_matrix, (self.hierarchy.parent_matrix, self.hierarchy.child_matrix))
        reached = frontier = self.parents
        for _ in range(MAX_DEPTH - 1):
            frontier = DEPTH_DECAY * multiply_top_k(frontier, self.parents, 16, use_max=True)
            if not frontier.nnz:
                break
            reached = reached.maximum(frontier)
        self.ancestor_weights = select_top_k(reached, MAX_ANCESTORS)
        """1 for a parent, multiplied by `DEPTH_DECAY` for each further level."""
        self.ancestors = binarize_matrix(self.ancestor_weights)
        self.descendants = transpose_matrix(self.ancestors)
        ids = np.arange(self.corpus.size)
        self.reflexive_ancestors = self.ancestors.maximum(build_matrix(ids, ids, 1.0, self.parents.shape))
        self.reflexive_weights = self.ancestor_weights.maximum(self.reflexive_ancestors - self.ancestors)
        disjoint = self.corpus.links.disjoint
        self.inherited_disjointness = self.reflexive_ancestors @ disjoint
        self.ancestor_disjointness_counts = scale_columns(self.reflexive_ancestors, sum_rows(disjoint))

    def _compute_child_profiles(self) -> None:
        texts, links = self.corpus.texts, self.corpus.links
        self.text_centroids = {name: normalize_l2(self.children @ view) for name, view in texts.views.items()}
        sums = self.children @ self.index.unit_vectors
        self.vector_centroids = sums / (np.linalg.norm(sums, axis=1, keepdims=True) + np.float32(1e-9))
        self.attributes = {
            "label": texts.label_words,
            "first_word": texts.first_word,
            "last_word": texts.last_word,
            "leading_words": texts.leading_words,
            "tags": texts.tags,
            "roles": links.roles,
            "fillers": links.outgoing,
            "parents": self.parents,
        }
        averaging = normalize_l1(self.children, 0.5)
        self.child_profiles = {name: _square_frequencies(averaging @ bag) for name, bag in self.attributes.items()}
        self.child_agreement = {name: sum_rows(profile) for name, profile in self.child_profiles.items()}
        self.instance_fraction = averaging @ ~self.corpus.is_class
        self.parents_per_child = averaging @ self.hierarchy.parent_counts

    def _count_word_changes(self) -> None:
        """Count the label words that edges add and remove, and which added words co-occur with which removed ones."""
        labels = self.corpus.texts.label_words
        subject_words, parent_words = (labels[ids] for ids in self.hierarchy.edges)
        shared_words = subject_words.multiply(parent_words)
        removed_words, added_words = subject_words - shared_words, parent_words - shared_words
        self.addition_costs = scale_columns(labels, _compute_surprisal(added_words, parent_words))
        self.removal_costs = scale_columns(labels, _compute_surprisal(removed_words, subject_words))
        self.label_costs = sum_rows(self.addition_costs)
        joint_counts = transpose_matrix(removed_words) @ added_words
        totals = removed_words.sum(axis=0)[get_entry_rows(joint_counts)] + 1
        self.substitutions = select_top_k(replace_values(joint_counts, joint_counts.data / totals), TOP_K)

    def _count_transitions(self) -> None:
        """Count the tags that edges add, and how edges change the first and last word of a label."""
        texts, (subjects, parents) = self.corpus.texts, self.hierarchy.edges
        parent_tags = texts.tags[parents]
        added_tags = parent_tags - parent_tags.multiply(texts.tags[subjects])
        self.tag_costs = scale_columns(texts.tags, _compute_surprisal(added_tags, parent_tags))
        self.total_tag_costs = sum_rows(self.tag_costs)
        self.transitions = {
            name: (word, select_top_k(normalize_l1(transpose_matrix(word[subjects]) @ word[parents], 1), 2 * TOP_K))
            for name, word in (("first", texts.first_word), ("last", texts.last_word))
        }
        """For each end of a label, its word (entities, words) and P(parent's word | child's word) (words, words)."""

    def _count_rules(self) -> None:
        rewrites, matches, edges = self.corpus.rewrites, self.index.rule_matches, self.hierarchy.edges
        examples, weights = collect_rule_examples(self.corpus, self.parents), self.ancestor_weights
        is_distant = weights.data < DEPTH_DECAY**1.5
        examples["distant"] = get_entry_rows(weights)[is_distant], weights.indices[is_distant]
        self.rule_counts = {name: KeyCounter(rewrites.hash_rules(*pairs)) for name, pairs in examples.items()}
        self.contextual_rule_counts = KeyCounter(rewrites.hash_contextual_rules(*edges))
        self.removal_counts, self.addition_counts = map(KeyCounter, rewrites.hash_changed_words(*edges))
        is_entailed = gather_values(self.ancestors, matches.subjects, matches.parents) > 0
        self.entailed_rule_counts = KeyCounter(matches.rules[is_entailed])
        support = sum(weight * self.rule_counts[name][matches.rules] for name, weight in _SUPPORT_WEIGHTS.items())
        confidence = support / (matches.rule_counts[matches.rules] + 1)
        self.rule_confidence = build_matrix(matches.subjects, matches.parents, confidence, self.parents.shape)

    def _predict_ancestors(self) -> None:
        """Approximate the transitive closure of the hierarchy plus the edges that labels predict."""
        suffixes = self.corpus.mentions["ends_label"]
        suffixes = replace_values(suffixes, 0.6 * np.sqrt(suffixes.data))
        predicted_parents = select_top_k(self.rule_confidence.minimum(0.9).maximum(suffixes), 4)
        predicted_parents.data[
            (predicted_parents.data < 0.2) | (predicted_parents.indices == get_entry_rows(predicted_parents))
        ] = 0
        one_hop = self.parents.maximum(predicted_parents)
        two_hops = select_top_k(one_hop.maximum(multiply_top_k(one_hop, one_hop, TOP_K, use_max=True)), TOP_K)
        closure = two_hops.maximum(self.ancestors).maximum(
            multiply_top_k(two_hops, self.ancestors, TOP_K, use_max=True)
        )
        self.predicted_ancestors = select_top_k(closure, 48)
        """1 for an ancestor, and less for a predicted one."""
        self.predicted_descendants = transpose_matrix(self.predicted_ancestors)
        self.predicted_ancestor_counts = sum_rows(self.predicted_ancestors)
        self.predicted_indirect_ancestors = multiply_top_k(one_hop, self.predicted_ancestors, TOP_K, use_max=True)

    def _generalize_restrictions(self) -> None:
        """From ``R some X``, derive the restrictions in use on R whose filler is an ancestor or a link target of X."""
        links, weights = self.corpus.links, self.reflexive_weights
        targets = multiply_top_k(multiply_top_k(weights, links.outgoing, 8, use_max=True), weights, TOP_K, use_max=True)
        self.generalized = self._substitute_fillers(self.ancestor_weights.maximum(0.6 * self.predicted_ancestors))
        self.chained = self._substitute_fillers(targets)
        self.implied_restrictions = select_top_k(
            links.restrictions.maximum(self.generalized).maximum(0.7 * self.chained), 48
        )

    def _substitute_fillers(self, substitutes: Matrix) -> Matrix:
        """Replace the filler of each restriction by each entity in its row of `substitutes` (entities, entities)."""
        restriction_keys, size = self.corpus.links.restriction_keys, self.corpus.size
        keys = restriction_keys.keys
        fillers = substitutes[keys % size]
        rows = get_entry_rows(fillers)
        columns = restriction_keys.find_indices(keys[rows] // size * size + fillers.indices)
        exists = columns >= 0
        mapping = build_matrix(rows[exists], columns[exists], fillers.data[exists], (len(keys), len(keys)))
        return multiply_top_k(self.corpus.links.restrictions, select_top_k(mapping, 24), TOP_K, use_max=True)


def _compute_surprisal(changed: Matrix, present: Matrix) -> Values:
    """Return the smoothed -log P(changed | present) of each column. Both matrices have one row per edge."""
    changed_counts, present_counts = changed.sum(axis=0), present.sum(axis=0)
    base_rate = (changed_counts.sum() + 1) / (present_counts.sum() + 2)
    return -np.log((changed_counts + base_rate) / (present_counts + 1))


def _square_frequencies(frequencies: Matrix) -> Matrix:
    """Square each entry of `frequencies` (parents, attributes), and scale rows whose sum exceeds 1 to sum to 1."""
    squared_frequencies = replace_values(frequencies, frequencies.data**2)
    return replace_values(
        squared_frequencies,
        squared_frequencies.data / np.maximum(sum_rows(squared_frequencies), 1)[get_entry_rows(squared_frequencies)],
    )
