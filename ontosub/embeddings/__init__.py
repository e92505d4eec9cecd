"""Ontology to vectors, by a registry of the methods in `ontosub.embeddings.methods`."""

from functools import partial
from importlib import import_module
from pkgutil import iter_modules

from ontosub.embeddings import methods
from ontosub.embeddings.embedding import STAGE, Embedder, Embedding, format_word2vec_lines
from ontosub.embeddings.methods.corpus import embed_corpus
from ontosub.embeddings.recipes import Recipe
from ontosub.errors import OntoSubError
from ontosub.ontology import Ontology
from ontosub.progress import Progress, ignore_progress

__all__ = ["EMBEDDINGS", "Embedding", "Recipe", "embed", "format_word2vec_lines"]

_EMBEDDERS: dict[str, Embedder] = {
    name: embedder
    for module in iter_modules(methods.__path__, f"{methods.__name__}.")
    for name, embedder in import_module(module.name).EMBEDDERS.items()
}
EMBEDDINGS = tuple(_EMBEDDERS)
MAX_DIM = 1000


def embed(
    ontology: Ontology, name: str | Recipe, *, dim: int = 50, seed: int = 0, progress: Progress = ignore_progress
) -> Embedding:
    """Embed every entity of `ontology`.

    Args:
        ontology: The ontology to embed.
        name: One of `EMBEDDINGS`, or a `Recipe` for a custom corpus.
        dim: The vector size, from 1 to `MAX_DIM`.
        seed: The same seed gives the same vectors on a CPU.
        progress: Receives the completed fraction, and raises to cancel.
    """
    if isinstance(name, str) and name not in _EMBEDDERS:
        raise OntoSubError(f"There is no embedding named {name!r}. Choose from {', '.join(EMBEDDINGS)}.")
    if not 1 <= dim <= MAX_DIM:
        raise OntoSubError(f"An embedding has from 1 to {MAX_DIM} dimensions, not {dim}.")
    if not ontology.entities:
        raise OntoSubError("The ontology has no classes or individuals to embed.")
    progress(STAGE, 0)
    embedder = _EMBEDDERS[name] if isinstance(name, str) else partial(embed_corpus, name)
    return embedder(ontology, dim, seed % 2**32, progress)
