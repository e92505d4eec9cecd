"""Finds entities by words of a label or synonym, a CURIE or an IRI."""

import heapq
import unicodedata
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ontosub.ontology import Ontology


class EntitySearch:
    """Substring search over one ontology, ignoring case and accents."""

    def __init__(self, ontology: Ontology) -> None:
        self._ontology = ontology
        self._texts = [
            _normalize_text(" ".join((e.label, *e.synonyms, get_local_name(e.iri)))) for e in ontology.entities
        ]
        self._get_word_mask = lru_cache(maxsize=64)(self._compute_word_mask)

    def match_entities(self, text: str) -> NDArray[np.bool_]:
        """Return a mask of shape (entities,) of the entities that contain every word of `text`."""
        is_match = np.ones(len(self._texts), bool)
        for word in text.split():
            is_match &= self._get_word_mask(word)
        return is_match

    def find_entities(self, text: str, count: int = 8, *, classes_only: bool = False) -> list[int]:
        """Return the ids of the top `count` matches of `text`: equal labels, prefix matches, then short labels."""
        query, entities = _normalize_text(" ".join(text.split())), self._ontology.entities
        if not query:
            return []

        def get_sort_key(entity_id: int) -> tuple[bool, bool, bool, int]:
            label = _normalize_text(entities[entity_id].label)
            return label != query, not label.startswith(query), query not in label, len(label)

        is_match = self.match_entities(text)[: self._ontology.class_count if classes_only else None]
        return heapq.nsmallest(count, np.flatnonzero(is_match).tolist(), key=get_sort_key)

    def _compute_word_mask(self, word: str) -> NDArray[np.bool_]:
        prefix, colon, local_id = word.partition(":")
        iri = self._ontology.prefixes[prefix] + local_id if colon and prefix in self._ontology.prefixes else word
        normalized_word = _normalize_text(word)
        is_match = np.array([normalized_word in text for text in self._texts], bool)
        is_match[[ids[iri] for ids in (self._ontology.class_ids, self._ontology.individual_ids) if iri in ids]] = True
        return is_match


def get_local_name(iri: str) -> str:
    """Return the last segment of `iri`, as a CURIE if it is an OBO term.

    >>> get_local_name("http://purl.obolibrary.org/obo/GO_0008150"), get_local_name("https://example.org/house#Tea_Pot")
    ('GO:0008150', 'Tea_Pot')
    """
    local_name = iri.rstrip("/#").rpartition("/")[2].rpartition("#")[2]
    return local_name.replace("_", ":", 1) if iri == f"http://purl.obolibrary.org/obo/{local_name}" else local_name


def _normalize_text(text: str) -> str:
    if text.isascii():
        return text.lower()
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))
