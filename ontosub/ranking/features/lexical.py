"""Features of labels, definitions and other text."""

import numpy as np

from ontosub.ranking.corpus.hierarchy_statistics import HierarchyStatistics
from ontosub.ranking.features.pairs import FeatureGroup, Features, PairGrid, scale_counts
from ontosub.ranking.kernels import binarize_matrix, multiply_top_k, normalize_l1, select_top_k, sum_rows


def _iter_similarity(stats: HierarchyStatistics, pairs: PairGrid) -> Features:
    """Cosine similarities of TF-IDF views."""
    subjects, views = pairs.subjects, stats.corpus.texts.views
    for name, view in views.items():
        subject_rows = view[subjects]
        yield name, pairs.dot_rows(subject_rows, view)
        yield f"{name}_to_children", pairs.dot_rows(subject_rows, stats.text_centroids[name])
    view = views["text"]
    yield "of_children", pairs.dot_rows(select_top_k(stats.text_centroids["text"][subjects], 24), view)
    yield "of_parents", pairs.dot_rows(multiply_top_k(normalize_l1(stats.parents[subjects]), view, 24), view)


def _iter_embedding(stats: HierarchyStatistics, pairs: PairGrid) -> Features:
    """Cosine similarities of embedding vectors."""
    unit_vectors = stats.index.unit_vectors
    for name, vectors in (("cosine", unit_vectors), ("cosine_to_children", stats.vector_centroids)):
        yield name, (vectors[pairs.candidates] @ unit_vectors[pairs.subjects, :, None])[..., 0]


def _iter_word_overlap(stats: HierarchyStatistics, pairs: PairGrid) -> Features:
    """The coverage of each label by the words of the other entity."""
    texts, subjects = stats.corpus.texts, pairs.subjects
    labels, subject_words = texts.label_words, texts.label_words[subjects]
    word_overlap = pairs.dot_rows(subject_words, labels)
    for name, count_words in (("added", pairs.count_candidate_entries), ("removed", pairs.count_subject_entries)):
        yield name, scale_counts(count_words(labels) - word_overlap)
        yield f"none_{name}", count_words(labels) == word_overlap
    yield from pairs.iter_entry_counts("length", labels)
    yield from pairs.iter_entry_counts("definition", texts.definition_words)
    yield from pairs.iter_values("max_idf", texts.max_idf)

    inherited_words = binarize_matrix(stats.parents[subjects] @ labels)
    predicted_words = multiply_top_k(
        multiply_top_k(stats.index.merged_neighbours[subjects], stats.parents, 8), labels, 24
    )
    topics = multiply_top_k(stats.corpus.topics[subjects], stats.reflexive_weights, 16, use_max=True)
    substitutes = multiply_top_k(subject_words, stats.substitutions, 48, use_max=True)
    for name, bag in {
        "label": subject_words,
        "residual": subject_words - subject_words.multiply(inherited_words),
        "names": texts.name_words[subjects],
        "leading_words": texts.leading_words[subjects],
        "text": texts.all_words[subjects],
        "substitutes": subject_words.maximum(substitutes.sqrt()),
        "parents": inherited_words,
        "ancestors": subject_words.maximum(binarize_matrix(stats.ancestors[subjects] @ labels)),
        "neighbours": subject_words.maximum(predicted_words.minimum(1)),
        "topics": subject_words.maximum(multiply_top_k(topics, labels, 32, use_max=True).minimum(1).sqrt()),
    }.items():
        yield f"parent_in_{name}", pairs.dot_rows(bag, texts.label_weights)
    weights = texts.label_weights[subjects]
    yield "subject_in_label", pairs.dot_rows(weights, labels)
    yield "subject_in_text", pairs.dot_rows(weights, texts.all_words)
    yield "residual_in_label", pairs.dot_rows(weights - weights.multiply(inherited_words), labels)
    yield "parent_characters", pairs.compute_coverage(texts.character_ngrams[subjects], texts.character_ngrams)
    yield "parent_definition", pairs.dot_rows(texts.all_words[subjects], texts.definition_weights)
    yield "parent_tags", pairs.compute_coverage(texts.tags[subjects], texts.tags)

    shared_cost = pairs.dot_rows(subject_words, stats.addition_costs)
    yield "addition_cost", scale_counts(stats.label_costs[pairs.candidates] - shared_cost)
    shared_cost = pairs.dot_rows(texts.tags[subjects], stats.tag_costs)
    yield "tag_cost", scale_counts(stats.total_tag_costs[pairs.candidates] - shared_cost)
    removal_costs = stats.removal_costs[subjects]
    yield "removal_cost", scale_counts(sum_rows(removal_costs)[:, None] - pairs.dot_rows(removal_costs, labels))
    contrasts = multiply_top_k(subject_words, stats.corpus.contrasts, 48, use_max=True)
    yield "contrast", pairs.dot_rows(contrasts - contrasts.multiply(subject_words), labels).clip(0, 2)


def _iter_word_order(stats: HierarchyStatistics, pairs: PairGrid) -> Features:
    """Whether shared words have the same positions in both labels."""
    texts, subjects = stats.corpus.texts, pairs.subjects
    yield "parent_bigrams", pairs.compute_coverage(texts.label_bigrams[subjects], texts.label_bigrams)
    yield "inversions", scale_counts(pairs.dot_rows(texts.inversions[subjects], texts.skip_bigrams))
    yield "same_first", pairs.dot_rows(texts.first_word[subjects], texts.first_word)
    yield "same_last", pairs.dot_rows(texts.last_word[subjects], texts.last_word)
    for name, (word, transitions) in stats.transitions.items():
        yield f"transition_of_{name}", np.sqrt(np.sqrt(pairs.dot_rows(word[subjects] @ transitions, word)))
    yield "has_parent_head", pairs.dot_rows(texts.label_words[subjects], texts.last_word)
    yield "keeps_head", pairs.dot_rows(texts.last_word[subjects], texts.label_words)
    yield "homonyms", scale_counts(stats.corpus.rewrites.homonym_counts[pairs.candidates])


def _iter_reverse_mentions(stats: HierarchyStatistics, pairs: PairGrid) -> Features:
    """Mentions of the subject in the candidate's text."""
    for kind, mentions in stats.corpus.reverse_mentions.items():
        yield f"reverse_{kind}", np.sqrt(pairs.gather_entries(mentions))


def _iter_rules(stats: HierarchyStatistics, pairs: PairGrid) -> Features:
    """The support and precision of the rewrite rule between the two labels."""
    shape, rewrites, counters = pairs.candidates.shape, stats.corpus.rewrites, stats.rule_counts
    rules = rewrites.hash_rules(*pairs.endpoints).reshape(shape)
    support = {name: counter[rules] for name, counter in counters.items()}
    for name, counts in support.items():
        yield name, scale_counts(counts)
    contextual_rules = rewrites.hash_contextual_rules(*pairs.endpoints).reshape(shape)
    yield "contextual", scale_counts(stats.contextual_rule_counts[contextual_rules])
    yield "neighbours", scale_counts(stats.corpus.neighbour_rule_counts[rules])
    yield (
        "reverse",
        scale_counts(np.sum([counters[name][-rules] for name in ("edge", "grandparent", "distant")], axis=0)),
    )
    # Rules of hidden edges have matches too, so a match counts only if its rule has support in this fold.
    is_supported = support["edge"] + support["grandparent"] + support["link"] > 0
    match_counts = stats.index.rule_matches.rule_counts[rules] * is_supported
    yield "matches", scale_counts(match_counts)
    yield "precision", support["edge"] / (np.maximum(match_counts, support["edge"]) + 0.5)
    yield "entailed", stats.entailed_rule_counts[rules] * is_supported / (match_counts + 0.5)
    yield "distant_fraction", support["distant"] / (support["distant"] + support["edge"] + 0.5)
    removed_hashes, added_hashes = rewrites.hash_changed_words(*pairs.endpoints)
    yield "removal", scale_counts(stats.removal_counts[removed_hashes] * (removed_hashes != 0)).reshape(shape)
    yield "addition", scale_counts(stats.addition_counts[added_hashes] * (added_hashes != 0)).reshape(shape)


SIMILARITY = FeatureGroup(
    "similarity",
    """label label_to_children characters characters_to_children names names_to_children definition
    definition_to_children text text_to_children tags tags_to_children of_children of_parents""",
    _iter_similarity,
)
EMBEDDING = FeatureGroup("embedding", "cosine cosine_to_children", _iter_embedding)
WORD_OVERLAP = FeatureGroup(
    "words",
    """added none_added removed none_removed length_of_subject length_of_parent definition_of_subject
    definition_of_parent max_idf_of_subject max_idf_of_parent parent_in_label parent_in_residual parent_in_names
    parent_in_leading_words parent_in_text parent_in_substitutes parent_in_parents parent_in_ancestors
    parent_in_neighbours parent_in_topics subject_in_label subject_in_text residual_in_label parent_characters
    parent_definition parent_tags addition_cost tag_cost removal_cost contrast""",
    _iter_word_overlap,
)
WORD_ORDER = FeatureGroup(
    "words",
    """parent_bigrams inversions same_first same_last transition_of_first transition_of_last has_parent_head
    keeps_head homonyms""",
    _iter_word_order,
)
REVERSE_MENTIONS = FeatureGroup(
    "mentions", "reverse_in_label reverse_in_definition reverse_starts_definition", _iter_reverse_mentions
)
RULES = FeatureGroup(
    "rules",
    """edge grandparent link distant contextual neighbours reverse matches precision entailed distant_fraction
    removal addition""",
    _iter_rules,
)
