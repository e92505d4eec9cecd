"""The text of each entity, as sparse matrices with one row per entity. Nothing here depends on the hierarchy."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ontosub.ontology import Ids, Ontology
from ontosub.ontology.words import tokenize_label, tokenize_text
from ontosub.ranking.corpus.compounds import split_compounds
from ontosub.ranking.kernels import (
    Matrix,
    Values,
    binarize_matrix,
    build_matrix,
    normalize_l1,
    normalize_l2,
    replace_values,
    scale_columns,
    select_top_k,
    sum_rows,
)

_QUALIFIER = re.compile(r"\s*[(<\[][^()<>\[\]]*[)>\]]\s*$")
_CODE_SEGMENT = re.compile(r"[^\W\d_]+|\d+")
_MAX_TEXT_LENGTH = 400
_MAX_ANNOTATIONS = 24
_MAX_NAME_TOKENS = 60
_WINDOW_SIZE = 3


@dataclass(frozen=True)
class TokenStream:
    """Many short texts, concatenated. Each array has shape (tokens,)."""

    word_ids: Ids
    entity_ids: Ids
    positions: Ids
    """The number of preceding tokens in the same text."""
    reverse_positions: Ids
    """The number of following tokens in the same text."""

    def count_words(self, shape: tuple[int, int], weights: NDArray | float = 1.0) -> Matrix:
        """Sum the token `weights` into a bag-of-words matrix of `shape` (entities, words)."""
        return build_matrix(self.entity_ids, self.word_ids, weights, shape)

    def count_bigrams(self, entity_count: int) -> Matrix:
        """Return bigram counts of shape (`entity_count`, bigrams). The last word pairs with an end marker."""
        next_ids = np.where(self.reverse_positions > 0, np.roll(self.word_ids, -1), -1)
        bigrams, columns = np.unique((self.word_ids.astype(np.int64) << 32) + next_ids, return_inverse=True)
        return build_matrix(self.entity_ids, columns, 1.0, (entity_count, len(bigrams)))

    def find_skip_bigrams(self, entity_count: int) -> tuple[Matrix, Matrix]:
        """Return each entity's ordered word pairs within `_WINDOW_SIZE`, and the pairs that it has only in reverse.

        Both matrices are binary, with shape (`entity_count`, word pairs).
        """
        starts = [np.flatnonzero(self.reverse_positions >= gap) for gap in range(1, _WINDOW_SIZE + 1)]
        first, second = np.concatenate(starts), np.concatenate([start + gap for gap, start in enumerate(starts, 1)])
        left, right = self.word_ids[first].astype(np.int64), self.word_ids[second].astype(np.int64)
        keys, columns = np.unique([(left << 32) + right, (right << 32) + left], return_inverse=True)
        forward, backward = (
            binarize_matrix(build_matrix(self.entity_ids[first], direction, 1.0, (entity_count, len(keys))))
            for direction in columns.reshape(2, -1)
        )
        return forward, backward - backward.multiply(forward)


class TextIndex:
    """The labels, synonyms, definitions and other annotations of `ontology`, as bags of words and TF-IDF views."""

    def __init__(self, ontology: Ontology) -> None:
        entities = ontology.entities
        self.size = len(entities)
        self._stem_ids: dict[str, int] = defaultdict(count().__next__)
        self._word_ids: dict[str, int] = {}
        notes, tags = _partition_annotations(ontology)

        self.label_texts = split_compounds([entity.label for entity in entities])
        self.labels = self._encode_texts(enumerate(map(tokenize_name, self.label_texts)))
        self.synonyms = self._encode_texts(
            (i, tokenize_name(name)) for i, e in enumerate(entities) for name in _iter_synonyms(e.label, e.synonyms)
        )
        self.definitions = self._encode_texts(
            enumerate(tokenize_text(e.definition[:_MAX_TEXT_LENGTH]) for e in entities)
        )
        self.notes = self._encode_texts((i, tokenize_text(note[:_MAX_TEXT_LENGTH])) for i, note in notes)
        self.stems = list(self._stem_ids)

        shape = (self.size, len(self.stems))
        self.label_counts = self.labels.count_words(shape)
        self.label_words = binarize_matrix(self.label_counts)
        self.name_words = binarize_matrix(self.label_counts + self.synonyms.count_words(shape))
        self.definition_words = binarize_matrix(self.definitions.count_words(shape))
        self.all_words = binarize_matrix(self.name_words + self.definition_words + self.notes.count_words(shape))
        self.leading_words = self.definitions.count_words(shape, 0.85**self.definitions.positions).minimum(1)
        """The words of each definition, with weights that decay by position."""
        self.first_word = self.labels.count_words(shape, self.labels.positions == 0)
        self.last_word = self.labels.count_words(shape, self.labels.reverse_positions == 0)
        self.idf = compute_idf(self.name_words)
        self.label_weights = normalize_l1(scale_columns(self.label_words, self.idf))
        """The IDF of each word of a label, normalized to sum to 1."""
        self.definition_weights = normalize_l1(scale_columns(self.definition_words, self.idf))
        self.max_idf = sum_rows(select_top_k(scale_columns(self.label_words, self.idf), 1))
        self.skip_bigrams, self.inversions = self.labels.find_skip_bigrams(self.size)
        self.character_ngrams = binarize_matrix(self.label_words @ _count_character_ngrams(self.stems))
        self.label_bigrams = binarize_matrix(self.labels.count_bigrams(self.size))
        self.tags = binarize_matrix(_count_tag_prefixes(tags, self.size))

        definition_bigrams = replace_values(self.definitions.count_bigrams(self.size), 0.7)
        self.views = {
            "label": _compute_tf_idf(self.label_words, 0.7 * self.label_bigrams),
            "characters": _compute_tf_idf(self.character_ngrams),
            "names": _compute_tf_idf(self.name_words + self.label_words),
            "definition": _compute_tf_idf(self.definition_words + self.leading_words, definition_bigrams),
            "text": _compute_tf_idf(self.all_words + self.label_words),
            "tags": _compute_tf_idf(self.tags),
        }

    def _encode_texts(self, texts: Iterable[tuple[int, list[str]]]) -> TokenStream:
        entity_ids, sizes, tokens = [], [], []
        ids, stem_ids = self._word_ids, self._stem_ids
        for entity_id, text in texts:
            entity_ids.append(entity_id)
            sizes.append(len(text))
            tokens += [ids[word] if word in ids else ids.setdefault(word, stem_ids[stem_word(word)]) for word in text]
        lengths = np.array(sizes, np.int32)
        positions = (np.arange(len(tokens)) - np.repeat(np.cumsum(lengths) - lengths, lengths)).astype(np.int32)
        token_entities = np.repeat(np.array(entity_ids, np.int32), lengths)
        return TokenStream(
            np.array(tokens, np.int32), token_entities, positions, lengths.repeat(lengths) - positions - 1
        )


def tokenize_name(name: str) -> list[str]:
    """Split `name` into words. A plus or minus sign is a word.

    >>> tokenize_name("(+)-menthol"), tokenize_name("CD4+ cell")
    (['plus', 'menthol'], ['cd4', 'plus', 'cell'])
    """
    return tokenize_label(name.replace("+", " plus ").replace("(-)", " minus "))[:_MAX_NAME_TOKENS]


def stem_word(word: str) -> str:
    """Return the same stem for a singular `word` and its English plural."""
    if len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us", "is")):
        word = word[:-1]
    if len(word) > 3 and word.endswith(("ie", "oe", "che", "she", "sse", "xe")):
        word = word[:-2] + "y" if word.endswith("ie") else word[:-1]
    return word


def _iter_synonyms(label: str, synonyms: tuple[str, ...]) -> Iterator[str]:
    yield from synonyms[:_MAX_ANNOTATIONS]
    if label.endswith((")", ">", "]")):
        yield _QUALIFIER.sub("", label)


def _partition_annotations(ontology: Ontology) -> tuple[list[tuple[int, str]], list[tuple[int, str]]]:
    """Split the other annotations of `ontology` into notes (free text) and tags (IRIs, cross-references, subsets)."""
    ids = ontology.individual_ids | ontology.class_ids
    notes: list[tuple[int, str]] = []
    tags = [(i, entity.iri) for i, entity in enumerate(ontology.entities)]
    counts: dict[int, int] = defaultdict(int)
    for annotation in ontology.annotations:
        entity_id, value = ids.get(annotation.subject), annotation.value
        if entity_id is None or counts[entity_id] == _MAX_ANNOTATIONS:
            continue
        entity = ontology.entities[entity_id]
        if value not in (entity.label, entity.definition) and value not in entity.synonyms:
            counts[entity_id] += 1
            (notes if " " in value or annotation.language else tags).append((entity_id, value))
    return notes, tags


def _count_tag_prefixes(tags: list[tuple[int, str]], entity_count: int) -> Matrix:
    """Index `tags` by their prefixes, so that EC:1.1.1.27 is similar to EC:1.1.1.-."""
    prefix_ids: dict[str, int] = defaultdict(count().__next__)
    cache: dict[str, list[int]] = {}
    rows, columns = [], []
    for entity_id, tag in tags:
        if tag not in cache:
            segments = list(_CODE_SEGMENT.finditer(tag[:_MAX_TEXT_LENGTH]))[-4:]
            prefixes = [tag[: segment.end()] for segment in segments]
            if segments and segments[-1][0].isdigit() and len(segments[-1][0]) > 3:
                prefixes += [prefixes[-1][:-digit_count] + "?" * digit_count for digit_count in (2, 3)]
            cache[tag] = [prefix_ids[prefix] for prefix in prefixes]
        columns += cache[tag]
        rows += [entity_id] * len(cache[tag])
    return build_matrix(np.array(rows), np.array(columns), 1.0, (entity_count, len(prefix_ids)))


def _count_character_ngrams(stems: list[str]) -> Matrix:
    ngram_ids: dict[str, int] = defaultdict(count().__next__)
    entries = [
        (row, ngram_ids[padded_stem[start : start + 4]])
        for row, padded_stem in enumerate(f"<{stem}>" for stem in stems)
        for start in range(max(1, len(padded_stem) - 3))
    ]
    rows, columns = np.array(entries, np.int32).reshape(-1, 2).T
    return build_matrix(rows, columns, 1.0, (len(stems), len(ngram_ids)))


def compute_idf(bags: Matrix) -> Values:
    """Return the inverse document frequency of each column of `bags`, scaled to at most 1 for any corpus size."""
    frequency = np.bincount(bags.indices, minlength=bags.shape[1])
    return (np.log((bags.shape[0] + 2) / (frequency + 1)) / np.log(bags.shape[0] + 2)).astype(np.float32)


def _compute_tf_idf(*blocks: Matrix) -> Matrix:
    bags = sparse.hstack(blocks, format="csr")
    view = normalize_l2(scale_columns(bags, compute_idf(bags)))
    # A column with a single entry contributes to the norm, but never to a dot product between two entities.
    return view[:, np.flatnonzero(np.bincount(view.indices, minlength=view.shape[1]) > 1)]
