"""The words of each entity's annotations, and the two matrices that the self-matching paper builds from them."""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import count
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ontosub.ontology import Entity, Ontology
from ontosub.ontology.words import tokenize_label, tokenize_text

_URL = re.compile(r"https?://\S+")


class Lexicon(NamedTuple):
    """Binary matrices with a row for each entity and a column for each word."""

    words: dict[str, int]
    """Each word's column. The words of labels come first."""
    labels: sparse.csr_array
    """The paper's W_label. It has columns only for the words of labels."""
    annotations: sparse.csr_array
    """The paper's W_ann, which includes the label."""

    def build_inverted_index(self) -> sparse.csr_array:
        """Equation 6: for each word of a label, the entities in whose annotations it occurs."""
        return self.annotations.T.tocsr()[: self.labels.shape[1]]

    def build_co_occurrence_matrix(self) -> sparse.csr_array:
        """Equation 7: for each word of a label, the words with which it shares an entity."""
        return self.build_inverted_index() @ self.annotations


def build_lexicon(ontology: Ontology) -> Lexicon:
    """Index the words of every entity."""
    columns: dict[str, int] = defaultdict(count().__next__)
    labels = build_incidence_matrix((tokenize_entity_label(entity) for entity in ontology.entities), columns)
    annotation_words = (tokenize_annotation("\n".join(texts)) for texts in collect_annotation_texts(ontology))
    annotations = build_incidence_matrix(annotation_words, columns)
    padded_labels = labels.copy()
    padded_labels.resize(annotations.shape)
    return Lexicon(dict(columns), labels, padded_labels + annotations)


def tokenize_entity_label(entity: Entity) -> list[str]:
    """Return the words of the label of `entity`. A label of symbols alone, such as ``%``, is one word."""
    return tokenize_label(entity.label) or ["".join(entity.label.split()) or "_"]


def tokenize_annotation(text: str) -> list[str]:
    """Return the words of `text`, without URLs."""
    return tokenize_text(_URL.sub(" ", text))


def collect_annotation_texts(ontology: Ontology) -> list[list[str]]:
    """Return the distinct literal annotation values of each entity, except its label."""
    texts_by_iri = defaultdict(list)
    for annotation in ontology.annotations:
        if not annotation.is_iri:
            texts_by_iri[annotation.subject].append(annotation.value)
    return [
        sorted({*e.synonyms, e.definition, *texts_by_iri.get(e.iri, ())} - {"", e.label}) for e in ontology.entities
    ]


def build_incidence_matrix(rows: Iterable[list[str]], columns: dict[str, int]) -> sparse.csr_array:
    """Return a binary matrix, `rows` x words. `columns` must assign a column to any word, as a `defaultdict` does."""
    indices: list[int] = []
    row_offsets = [0]
    for row in rows:
        indices.extend(map(columns.__getitem__, dict.fromkeys(row)))
        row_offsets.append(len(indices))
    csr_arrays = (np.ones(len(indices), bool), np.array(indices, np.int32), np.array(row_offsets, np.int32))
    matrix = sparse.csr_array(csr_arrays, shape=(len(row_offsets) - 1, len(columns)))
    matrix.sort_indices()
    return matrix
