"""Word2Vec and FastText embeddings of a streamed corpus."""

from collections import defaultdict
from functools import partial
from itertools import count

import numpy as np
from scipy import sparse

from ontosub.embeddings.documents import Documents
from ontosub.embeddings.embedding import STAGE, Embedder, Embedding, Vectors, require_axioms
from ontosub.embeddings.lexicon import build_incidence_matrix
from ontosub.embeddings.recipes import RECIPES, Recipe
from ontosub.ontology import Ontology
from ontosub.progress import Progress

_FINAL_LEARNING_RATE = 0.0001
_MIN_TRAINING_TOKENS, _MAX_EPOCHS = 4_000_000, 200
"""A small corpus is repeated until the model has seen `_MIN_TRAINING_TOKENS` tokens.

With far fewer, the vectors stay nearly collinear.
"""
_NGRAM_LENGTHS = range(3, 7)
_IRI_SUFFIX_LENGTH = 16
"""FastText's cost grows with a token's length, so only the end of an IRI gives n-grams."""


def embed_corpus(recipe: Recipe, ontology: Ontology, dim: int, seed: int, progress: Progress) -> Embedding:
    """Train on the corpus of `recipe`, and return the vectors that `recipe.vectors` selects."""
    documents = Documents(ontology, recipe)
    vectors = _train_token_vectors(documents, dim, seed, progress)
    iri_vectors = vectors[documents.entity_tokens]
    if recipe.vectors == "iri":
        return Embedding(iri_vectors)
    word_vectors = vectors[: documents.labels.shape[1]].copy()
    word_embedding = Embedding.from_word_vectors(documents.labels, documents.words, word_vectors)
    return word_embedding if recipe.vectors == "words" else Embedding(np.hstack([iri_vectors, word_embedding.entities]))


def _train_token_vectors(documents: Documents, dim: int, seed: int, progress: Progress) -> Vectors:
    """Return the token vectors. Shape (`documents.size`, `dim`)."""
    from ontosub.embeddings.negative_sampling import SkipGram

    recipe, rng = documents.recipe, np.random.default_rng(seed)
    # Later epochs sample other walks, so counts start at 1 to cover the tokens that this pass misses.
    token_counts, sentence_count = np.ones(documents.size, np.int64), 0
    for batch in documents.sample_epoch(rng):
        progress(STAGE, 0)
        np.add.at(token_counts, batch.tokens, 1)
        sentence_count += batch.size
    require_axioms(sentence_count)
    epochs = max(recipe.epochs, min(_MIN_TRAINING_TOKENS // int(token_counts.sum() - documents.size), _MAX_EPOCHS))

    model = SkipGram(token_counts, _build_token_features(documents), dim, recipe.negatives, rng)
    fraction_done = 0.0
    for _ in range(epochs):
        for batch in documents.sample_epoch(rng):
            progress(STAGE, min(fraction_done, 1))
            fraction_range = fraction_done, fraction_done + batch.size / (epochs * sentence_count)
            model.train_batch(batch, *np.interp(fraction_range, (0, 1), (recipe.learning_rate, _FINAL_LEARNING_RATE)))
            fraction_done = fraction_range[1]
    return model.compute_vectors()


def _build_token_features(documents: Documents) -> sparse.csr_array:
    """Return a binary matrix with a row per token: its own column and, for FastText, one per character n-gram."""
    identity = sparse.eye_array(documents.size, dtype=bool, format="csr")
    if documents.recipe.trainer != "fasttext":
        return identity
    names = [*documents.words, *(node[-_IRI_SUFFIX_LENGTH:] for node in documents.nodes)]
    ngrams = build_incidence_matrix(map(list_ngrams, names), defaultdict(count().__next__))
    ngrams.resize((documents.size, ngrams.shape[1]))
    is_shared = ngrams.sum(axis=0) > 1
    return sparse.hstack([identity, ngrams[:, is_shared]], format="csr")


def list_ngrams(name: str) -> list[str]:
    """Return the character n-grams of `name`, with ``<`` and ``>`` as boundary marks.

    >>> list_ngrams("tea")
    ['<te', 'tea', 'ea>', '<tea', 'tea>', '<tea>']
    """
    padded = f"<{name}>"
    return [padded[start : start + length] for length in _NGRAM_LENGTHS for start in range(len(padded) - length + 1)]


EMBEDDERS: dict[str, Embedder] = {name: partial(embed_corpus, recipe) for name, recipe in RECIPES.items()}
