"""Vectors for entities, and for the words that they were averaged from."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from urllib.parse import quote

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ontosub.errors import OntoSubError
from ontosub.ontology import Ontology
from ontosub.progress import Progress

Vectors = NDArray[np.float32]

STAGE = "Embedding"


@dataclass(frozen=True, eq=False)
class Embedding:
    """A row of `entities` for each entity id. `words` is empty if only IRIs were embedded."""

    entities: Vectors
    """Shape (entities, dim)."""
    words: dict[str, int] = field(default_factory=dict)
    """The row of `word_vectors` for each word that occurs in a label."""
    word_vectors: Vectors = field(default_factory=lambda: np.zeros((0, 0), np.float32))

    @classmethod
    def from_word_vectors(cls, labels: sparse.csr_array, words: dict[str, int], word_vectors: Vectors) -> Embedding:
        """Equations 1 and 9: an entity is the mean of the words of its label."""
        counts = np.diff(labels.indptr).astype(np.float32)[:, None]
        label_words = {word: row for word, row in words.items() if row < len(word_vectors)}
        return cls(labels.astype(np.float32) @ word_vectors / counts, label_words, word_vectors)


type Embedder = Callable[[Ontology, int, int, Progress], Embedding]
"""Takes an ontology, the vector size, a seed and a progress callback."""


def require_axioms(example_count: int) -> None:
    """Raise an `OntoSubError` if the logical axioms gave an `example_count` of zero."""
    if not example_count:
        raise OntoSubError("This embedding learns from logical axioms, and the ontology has none that it can use.")


def format_word2vec_lines(ontology: Ontology, vectors: Vectors) -> Iterator[str]:
    """Yield the lines of a word2vec text file, keyed by IRI. A punned IRI has its class's vector."""
    rows: dict[str, int] = {}
    for row, entity in enumerate(ontology.entities):
        rows.setdefault("".join(quote(c) if c.isspace() else c for c in entity.iri), row)
    yield f"{len(rows)} {vectors.shape[1]}\n"
    line_template = "%s" + " %.7g" * vectors.shape[1] + "\n"
    for key, row in rows.items():
        yield line_template % (key, *vectors[row].tolist())
