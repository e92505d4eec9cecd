"""Features of whether an edge is true, which complement the first stage's features of whether it was hidden."""

import numpy as np
from numpy.typing import NDArray

from ontosub.ontology import Ids, Ontology
from ontosub.ontology.words import tokenize_label
from ontosub.ranking.acceptance.phrases import PRIVATIVE_PREFIXES, LabelComparison, compare_labels, match_genus
from ontosub.ranking.corpus.hierarchy_statistics import HierarchyStatistics
from ontosub.ranking.features.pairs import Features, scale_counts
from ontosub.ranking.kernels import (
    Matrix,
    Values,
    binarize_matrix,
    dot_rows,
    gather_values,
    get_entry_rows,
    multiply_top_k,
    normalize_l1,
    scale_columns,
    select_top_k,
    sum_rows,
)

_SPECIFIC_IDF = 0.4
"""The IDF from which an unsupported word counts in full."""
_INCOMPLETE_FRACTION = 0.2
"""From this fraction of parentless terms on, being parentless is a gap rather than the mark of an intended root."""


class AcceptanceFeatures:
    """Statistics of how often lexical cues coincide with entailment in `ontology`, from its `stats`.

    They need no word list, so they hold in any language. `subjects` and `parents` have shape (pairs,) throughout.
    """

    def __init__(self, ontology: Ontology, stats: HierarchyStatistics) -> None:
        self._entities, self._stats, corpus = ontology.entities, stats, stats.corpus
        self._has_parent = stats.hierarchy.parent_counts > 0
        is_own = np.array([entity.own for entity in ontology.entities])
        parentless_fraction = (is_own & ~self._has_parent).sum() / max(is_own.sum(), 1)
        self._incompleteness = min(parentless_fraction / _INCOMPLETE_FRACTION, 1)
        self._labels, self._heads = corpus.texts.label_texts, corpus.texts.last_word
        self._mentions = {kind: corpus.mentions[kind] for kind in ("ends_label", "in_label", "starts_definition")}
        prefix_count, suffix_count = (
            self._list_mentions(corpus.mentions[kind])[2].sum() for kind in ("starts_label", "ends_label")
        )
        if prefix_count > 3 * suffix_count + 5:
            # The head comes first, as in French. The model is trained on head-final labels, so these are mirrored.
            self._labels = [" ".join(reversed(tokenize_label(label))) for label in self._labels]
            self._heads, self._mentions["ends_label"] = corpus.texts.first_word, corpus.mentions["starts_label"]
        self._mention_counts = {kind: self._count_entailed_mentions(matrix) for kind, matrix in self._mentions.items()}
        subjects, parents, is_entailed = self._list_mentions(corpus.mentions["in_label"])
        removed_words = self._subtract_labels(subjects, parents)
        weights = 1 / np.maximum(sum_rows(removed_words), 1)
        self._modifier_rate = (is_entailed.sum() + 1) / (len(is_entailed) + 2)
        self._modifier_counts = removed_words.T @ (weights * is_entailed), removed_words.T @ weights
        is_privative = np.array([word in PRIVATIVE_PREFIXES for word in corpus.texts.stems], np.float32)
        self._is_plain = corpus.texts.label_words @ is_privative == 0
        self._cooccurrence = multiply_top_k(normalize_l1(stats.descendants, 1), stats.ancestors, 48)
        """For each class, the fraction of its descendants that are also below each other class."""
        self._specificity = 1 - np.log(np.diff(stats.descendants.indptr) + 1) / np.log(corpus.size + 1)

    def iter_features(self, subjects: Ids, parents: Ids) -> Features:
        """Yield the name and the values, of shape (pairs,), of each feature."""
        labels, pairs = self._labels, zip(subjects.tolist(), parents.tolist(), strict=True)
        rows = [
            (*compare_labels(labels[s], labels[p]), *match_genus(self._entities[s].definition, labels[p]))
            for s, p in pairs
        ]
        names = *LabelComparison._fields, "is_genus", "ends_genus", "shares_genus_head"
        yield from zip(names, np.array(rows, np.float32).reshape(-1, len(names)).T, strict=True)
        yield from self._iter_mention_rates(subjects, parents)
        yield from self._iter_word_support(subjects, parents)
        yield from self._iter_graph(subjects, parents)
        yield "incompleteness", self._incompleteness * ~self._has_parent[subjects]

    def _list_mentions(self, mentions: Matrix) -> tuple[Ids, Ids, NDArray[np.bool_]]:
        """Return the `mentions` of other classes by entities that have a parent, and whether each is an ancestor."""
        subjects, parents = get_entry_rows(mentions), mentions.indices
        mask = (subjects != parents) & self._has_parent[subjects] & (mentions.data > 0.2)
        return subjects[mask], parents[mask], gather_values(self._stats.ancestors, subjects[mask], parents[mask]) > 0

    def _count_entailed_mentions(self, mentions: Matrix) -> tuple[NDArray, NDArray]:
        _, parents, is_entailed = self._list_mentions(mentions)
        return np.bincount(parents, is_entailed, mentions.shape[0]), np.bincount(parents, minlength=mentions.shape[0])

    def _subtract_labels(self, left: Ids, right: Ids) -> Matrix:
        labels = self._stats.corpus.texts.label_words
        return labels[left] - labels[left].multiply(labels[right])

    def _iter_mention_rates(self, subjects: Ids, parents: Ids) -> Features:
        """Of the other entities that mention the parent as the subject does, how many are its descendants."""
        for kind, (entailed, totals) in self._mention_counts.items():
            strengths = gather_values(self._mentions[kind], subjects, parents)
            base_rate = (entailed.sum() + 1) / (totals.sum() + 2)
            others = totals[parents] - ((strengths > 0.2) & self._has_parent[subjects])
            yield f"has_{kind}", strengths > 0
            yield f"{kind}_base_rate", (strengths > 0) * base_rate
            yield f"{kind}_rate", (strengths > 0) * ((entailed[parents] + base_rate) / (others + 1) - 0.5)
            yield f"{kind}_entailed", (strengths > 0) * scale_counts(entailed[parents])
            yield f"{kind}_not_entailed", (strengths > 0) * scale_counts(others - entailed[parents])
        # Removing "ratio" or "non" rarely leaves the name of an ancestor, and removing "left" usually does.
        entailed, totals = self._modifier_counts
        removed_words = self._subtract_labels(subjects, parents)
        rates = (entailed + 2 * self._modifier_rate) / (totals + 2)
        yield "modifier_max_risk", _get_row_maxima(scale_columns(removed_words, 1 - rates))
        yield "modifier_max_rate", _get_row_maxima(scale_columns(removed_words, rates))
        yield "modifier_log_ratio", (removed_words @ np.log(rates / self._modifier_rate)).clip(-4, 2) / 2

    def _iter_word_support(self, subjects: Ids, parents: Ids) -> Features:
        """The words of the parent's label that nothing about the subject accounts for, by growing sets of sources."""
        stats, texts = self._stats, self._stats.corpus.texts
        labels = texts.label_words
        required_words = scale_columns(labels[parents], np.minimum(texts.idf / _SPECIFIC_IDF, 1))
        topics = multiply_top_k(
            stats.corpus.mentions["in_label"][subjects], stats.reflexive_ancestors, 48, use_max=True
        )
        support = labels[subjects]
        for name, bag in {
            "ancestors": binarize_matrix(scale_columns(stats.ancestors[subjects], self._is_plain) @ labels),
            "definition": texts.name_words[subjects].maximum(texts.leading_words[subjects]),
            "substitutes": multiply_top_k(labels[subjects], stats.substitutions, 48, use_max=True),
            "topics": binarize_matrix(topics @ labels),
            "text": texts.all_words[subjects],
        }.items():
            support = support.maximum(bag)
            unsupported_words = required_words - required_words.multiply(support)
            yield f"max_unsupported_after_{name}", _get_row_maxima(unsupported_words)
            yield f"total_unsupported_after_{name}", scale_counts(sum_rows(unsupported_words))

    def _iter_graph(self, subjects: Ids, parents: Ids) -> Features:
        """How close the two entities are in the hierarchy, and whether another relation already connects them."""
        stats, outgoing, rows = self._stats, self._stats.corpus.links.outgoing, np.arange(len(subjects), dtype=np.int32)
        ancestors, parent_ancestors = stats.ancestors[subjects], stats.reflexive_ancestors[parents]
        common = ancestors.multiply(parent_ancestors)
        resnik = _get_row_maxima(scale_columns(common, self._specificity))
        yield "resnik_similarity", resnik
        yield "has_no_common_ancestor", (sum_rows(common) == 0) & self._has_parent[subjects]
        yield "subject_specificity_gap", _get_row_maxima(scale_columns(ancestors, self._specificity)) - resnik
        yield "parent_specificity_gap", self._specificity[parents] - resnik
        yield "specificity_difference", self._specificity[subjects] - self._specificity[parents]
        yield "are_siblings", dot_rows(stats.parents, stats.parents, subjects, parents) > 0
        texts, current_heads = stats.corpus.texts, stats.parents[subjects] @ self._heads
        yield "shares_head_with_current_parent", sum_rows(current_heads.multiply(self._heads[parents])) > 0
        shared_words = scale_columns(texts.label_words[subjects].multiply(texts.label_words[parents]), texts.idf)
        inherited_words = binarize_matrix(ancestors @ texts.label_words)
        yield "shared_words_not_inherited", _get_row_maxima(shared_words - shared_words.multiply(inherited_words))
        # The largest fraction of the parent's descendants that lie below an ancestor of the subject alone.
        weights = stats.ancestor_weights[subjects]
        overlaps = self._cooccurrence[parents].multiply(weights - common.multiply(weights))
        yield "branch_overlap", np.sqrt(_get_row_maxima(overlaps))
        reachable_targets = multiply_top_k(stats.reflexive_ancestors[subjects], outgoing, 32, use_max=True)
        reachable_targets = reachable_targets.maximum(multiply_top_k(reachable_targets, outgoing, 32, use_max=True))
        yield "is_linked", gather_values(reachable_targets, rows, parents) > 0
        yield (
            "is_linked_to_descendant",
            gather_values(multiply_top_k(reachable_targets, stats.ancestors, 64), rows, parents) > 0,
        )


def _get_row_maxima(matrix: Matrix) -> Values:
    return sum_rows(select_top_k(matrix.tocsr(), 1))


def iter_score_features(subjects: Ids, fine_tuned: Values, prior: Values, is_parentless: NDArray[np.bool_]) -> Features:
    """Yield features of the `fine_tuned` and `prior` logits of a shortlist, which is grouped by `subjects`."""
    is_first = np.diff(subjects, prepend=-1) != 0
    starts, groups = np.flatnonzero(is_first), np.cumsum(is_first) - 1
    yield "rank", np.log1p(np.minimum(np.arange(len(subjects)) - starts[groups], 4))
    for name, logits in (("fine_tuned", fine_tuned.clip(-12, 6)), ("prior", prior.clip(-12, 6))):
        yield f"{name}_logit", logits / 3
        yield f"{name}_probability", 1 / (1 + np.exp(-logits - 2))
        yield f"{name}_softmax", np.exp(logits) / (np.bincount(groups, np.exp(logits))[groups] + 1e-3)
    # A confident first stage is mostly right, above all about a parentless subject, whatever the labels say.
    logits = ((fine_tuned.clip(-12, 6) + prior.clip(-12, 6)) / 2).clip(-6, 6)
    yield "confident_logit", np.maximum(logits + 1, 0)
    yield "parentless_probability", is_parentless / (1 + np.exp(-logits - 1))
