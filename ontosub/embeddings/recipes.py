"""The configuration of each corpus-based embedding: its sentences, trainer and output vectors."""

from typing import Literal

from msgspec import Struct

from ontosub.errors import OntoSubError


class Recipe(Struct, frozen=True, kw_only=True):
    """The corpus and the training settings of a skip-gram embedding. The default corpus is OWL2Vec*'s."""

    graph: Literal["projection", "rdf"] | None = "projection"
    walker: Literal["random", "node2vec", "wl"] = "random"
    hops: int = 2
    """The number of edges in a walk, which is half of OWL2Vec*'s walk depth."""
    walks: int = 3
    """Walks from each entity in each epoch. Every epoch draws new ones."""
    taxonomy_weight: float = 1.0
    """The sampling weight of an is-a edge. Every other edge has weight 1."""
    p: float = 4.0
    q: float = 1.0
    """With `p`, the return and in-out parameters of node2vec walks."""
    axioms: bool = True
    """Whether each logical axiom is a sentence too."""
    documents: tuple[Literal["structure", "lexical", "combined"], ...] = ("structure", "lexical")
    """Walks and axioms as IRIs, as the words of labels, and as words around one IRI."""
    annotations: Literal["words", "iri"] | None = "words"
    """Whether annotations are sentences, and how their subject is written."""
    trainer: Literal["word2vec", "fasttext"] = "word2vec"
    epochs: int = 5
    """The minimum epoch count. A small corpus is repeated more often."""
    negatives: int = 5
    learning_rate: float = 0.05
    """The initial rate, which decays linearly."""
    vectors: Literal["words", "iri", "both"] = "words"
    """An entity is the mean of its label's words, its IRI's vector, or the two concatenated."""

    def __post_init__(self) -> None:
        if min(self.hops, self.walks, self.p, self.q, self.epochs, self.negatives, self.learning_rate) <= 0:
            raise OntoSubError("hops, walks, p, q, epochs, negatives and learning_rate must be above zero.")
        if self.taxonomy_weight < 0:
            raise OntoSubError(f"taxonomy_weight must be zero or more, not {self.taxonomy_weight}.")


RECIPES = {
    "word2vec": Recipe(graph=None, axioms=False),
    "owl2vec": Recipe(),
    "owl2vec-combined": Recipe(documents=("structure", "lexical", "combined")),
    "owl2vec-iri": Recipe(documents=("structure", "lexical", "combined"), vectors="iri"),
    "owl2vec-both": Recipe(documents=("structure", "lexical", "combined"), vectors="both"),
    "owl2vec-wl": Recipe(walker="wl", documents=("structure", "lexical", "combined"), vectors="both"),
    "owl2vec-fasttext": Recipe(trainer="fasttext"),
    "owl2vec-node2vec": Recipe(
        walker="node2vec", hops=8, axioms=False, documents=("structure",), annotations=None, vectors="iri"
    ),
    "rdf2vec": Recipe(graph="rdf", walks=8, axioms=False, documents=("structure",), annotations=None, vectors="iri"),
    "onto2vec": Recipe(graph=None, documents=("structure",), annotations=None, epochs=20, vectors="iri"),
    "opa2vec": Recipe(graph=None, documents=("structure",), annotations="iri", epochs=10, vectors="iri"),
}
"""``owl2vec`` is OWL2Vec*, and ``owl2vec-node2vec`` is the OWL2Vec of 2019."""
