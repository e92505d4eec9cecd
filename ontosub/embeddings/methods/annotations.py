"""InME and CoME: an autoencoder over a word matrix that is built from the annotations."""

from collections.abc import Callable
from functools import partial

from scipy import sparse

from ontosub.embeddings.embedding import Embedder, Embedding
from ontosub.embeddings.lexicon import Lexicon, build_lexicon
from ontosub.ontology import Ontology
from ontosub.progress import Progress


def embed_annotations(
    build_matrix: Callable[[Lexicon], sparse.csr_array], ontology: Ontology, dim: int, seed: int, progress: Progress
) -> Embedding:
    """Encode the rows of the word matrix from `build_matrix`, and average them over each entity's label."""
    from ontosub.embeddings.autoencoder import train_autoencoder

    lexicon = build_lexicon(ontology)
    word_vectors = train_autoencoder(build_matrix(lexicon), dim, seed, progress)
    return Embedding.from_word_vectors(lexicon.labels, lexicon.words, word_vectors)


EMBEDDERS: dict[str, Embedder] = {
    "inme": partial(embed_annotations, Lexicon.build_inverted_index),
    "come": partial(embed_annotations, Lexicon.build_co_occurrence_matrix),
}
