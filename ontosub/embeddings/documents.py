"""The sentences of a corpus: walks, axioms and annotations, as IRIs, as words or as both."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count
from typing import NamedTuple

import numpy as np

from ontosub.embeddings.lexicon import (
    build_incidence_matrix,
    collect_annotation_texts,
    tokenize_annotation,
    tokenize_entity_label,
)
from ontosub.embeddings.projection import TAXONOMY, build_rdf_graph, project_ontology
from ontosub.embeddings.recipes import Recipe
from ontosub.embeddings.walks import PADDING, Graph, Tokens
from ontosub.ontology import Construct, Literal, Ontology, Term
from ontosub.ontology.words import derive_label, tokenize_label

_WL_ROUNDS = 4
_ENTITIES_PER_BATCH = 1000
_KEYWORDS = {
    "ClassAssertion": "Type",
    "EquivalentClasses": "EquivalentTo",
    "DisjointClasses": "DisjointWith",
    "ObjectIntersectionOf": "and",
    "ObjectUnionOf": "or",
    "ObjectComplementOf": "not",
    "ObjectSomeValuesFrom": "some",
    "ObjectAllValuesFrom": "only",
    "ObjectHasValue": "value",
    "ObjectMinCardinality": "min",
    "ObjectMaxCardinality": "max",
    "ObjectExactCardinality": "exactly",
    "ObjectPropertyDomain": "Domain",
    "ObjectPropertyRange": "Range",
    "InverseObjectProperties": "InverseOf",
    "SubObjectPropertyOf": "SubPropertyOf",
}


class Sentences(NamedTuple):
    """A ragged array of tokens. Row `i` lies between `bounds[i]` and `bounds[i + 1]`."""

    tokens: Tokens
    bounds: Tokens

    @classmethod
    def from_lists(cls, rows: Sequence[Sequence[int]]) -> Sentences:
        """Pack `rows` into one array."""
        return cls(np.fromiter(chain.from_iterable(rows), np.int64), np.cumsum([0, *map(len, rows)]))

    @classmethod
    def concatenate_rows(cls, parts: Sequence[Sentences]) -> Sentences:
        """Return the rows of all `parts`, in order."""
        lengths = np.concatenate([[0], *(np.diff(part.bounds) for part in parts)])
        return cls(np.concatenate([part.tokens for part in parts]), np.cumsum(lengths))

    @property
    def size(self) -> int:
        """The row count."""
        return len(self.bounds) - 1

    def select_rows(self, rows: Tokens) -> Sentences:
        """Return the rows with the indices `rows`, in that order."""
        starts = self.bounds[rows]
        lengths = self.bounds[rows + 1] - starts
        bounds = np.append(0, np.cumsum(lengths))
        return Sentences(self.tokens[np.repeat(starts - bounds[:-1], lengths) + np.arange(bounds[-1])], bounds)

    def expand_tokens(self, expansions: Sentences) -> Sentences:
        """Replace each token by its row of `expansions`."""
        expanded_rows = expansions.select_rows(self.tokens)
        return Sentences(expanded_rows.tokens, expanded_rows.bounds[self.bounds])


class Documents:
    """A corpus that is sampled one batch at a time, so that memory is linear in the size of the ontology.

    Tokens are numbered in three ranges: words, those of labels first; then IRIs and keywords; then subtree labels.
    """

    def __init__(self, ontology: Ontology, recipe: Recipe) -> None:
        self.recipe = recipe
        words: dict[str, int] = defaultdict(count().__next__)
        nodes: dict[str, int] = defaultdict(count().__next__)
        labels = [tokenize_entity_label(entity) for entity in ontology.entities]
        self.labels = build_incidence_matrix(labels, words)
        self._starts = np.array([nodes[entity.iri] for entity in ontology.entities])
        axioms = ontology.axioms if recipe.axioms else ()
        self._axioms = Sentences.from_lists([[nodes[token] for token in verbalize_axiom(axiom)] for axiom in axioms])
        self._graph = _build_graph(ontology, recipe, nodes)

        names = {entity.iri: label for entity, label in zip(ontology.entities, labels, strict=True)}
        node_words: Iterable[list[str]] = ([] for _ in nodes)
        if set(recipe.documents) - {"structure"}:
            node_words = (
                names.get(node) or tokenize_label(ontology.properties.get(node) or derive_label(node)) for node in nodes
            )
        expansions = Sentences.from_lists([[words[word] for word in name] for name in node_words])
        texts = collect_annotation_texts(ontology) if recipe.annotations else [[] for _ in labels]
        annotation_tokens = [
            [[words[word] for word in tokenize_annotation(text)] for text in entity_texts] for entity_texts in texts
        ]

        self.words, self.nodes = dict(words), list(nodes)
        self.entity_tokens = self._starts + len(words)
        identity_rows = Sentences(np.arange(len(nodes)) + len(words), np.arange(len(nodes) + 1))
        self._expansions = Sentences.concatenate_rows([expansions, identity_rows])
        self._subtrees = self._graph.compute_subtree_labels(_WL_ROUNDS if recipe.walker == "wl" else 0)
        self.size = len(words) + self._subtrees.size

        annotations = []
        for token, label, entity_texts in zip(self.entity_tokens.tolist(), labels, annotation_tokens, strict=True):
            name = [words[word] for word in label]
            if recipe.annotations == "iri":
                annotations += [[token, *text] for text in (name, *entity_texts) if text]
            elif recipe.annotations == "words":
                annotations += [name + text for text in entity_texts if text] or [name]
        self._annotations = Sentences.from_lists(annotations)

    def sample_epoch(self, rng: np.random.Generator) -> Iterator[Sentences]:
        """Yield shuffled batches that hold every axiom and annotation once, and new walks from every entity."""
        sizes = len(self._starts), self._axioms.size, self._annotations.size
        batch_count = 1 + len(self._starts) // _ENTITIES_PER_BATCH
        index_batches = (np.array_split(rng.permutation(size), batch_count) for size in sizes)
        for entities, axioms, annotation_indices in zip(*index_batches, strict=True):
            walks, relabelled_tokens = self._sample_walks(self._starts[entities], rng)
            axiom_sentences = self._axioms.select_rows(axioms)
            structure = Sentences.concatenate_rows([walks, axiom_sentences])
            parts = [self._annotations.select_rows(annotation_indices)]
            if "structure" in self.recipe.documents:
                tokens = np.append(relabelled_tokens, axiom_sentences.tokens) + len(self.words)
                parts.append(Sentences(tokens, structure.bounds))
            if "lexical" in self.recipe.documents:
                parts.append(structure.expand_tokens(self._expansions))
            if "combined" in self.recipe.documents:
                parts.append(self._build_combined_document(structure, rng))
            batch = Sentences.concatenate_rows(parts)
            yield batch.select_rows(rng.permutation(batch.size))

    def _sample_walks(self, starts: Tokens, rng: np.random.Generator) -> tuple[Sentences, Tokens]:
        """Return walks, and their tokens with the later nodes of each relabelled by a random round."""
        recipe = self.recipe
        bias = (recipe.p, recipe.q) if recipe.walker == "node2vec" else (1, 1)
        walks = self._graph.sample_walks(starts.repeat(recipe.walks), recipe.hops, rng, *bias)
        walks = walks[walks[:, 1] != PADDING]
        relabelled_tokens, is_token = walks.copy(), walks != PADDING
        rounds = rng.integers(len(self._subtrees), size=(len(walks), 1))
        relabelled_tokens[:, 2::2] = self._subtrees[rounds, walks[:, 2::2]]
        return Sentences(walks[is_token], np.append(0, np.cumsum(is_token.sum(axis=1)))), relabelled_tokens[is_token]

    def _build_combined_document(self, structure: Sentences, rng: np.random.Generator) -> Sentences:
        """Keep one random IRI of each sentence of `structure`, and replace the others by their words."""
        tokens = structure.tokens.copy()
        tokens[rng.integers(structure.bounds[:-1], structure.bounds[1:])] += len(self.nodes)
        return Sentences(tokens, structure.bounds).expand_tokens(self._expansions)


def verbalize_axiom(term: Term) -> list[str]:
    """Return the tokens of `term` in the word order of Manchester syntax.

    >>> verbalize_axiom(Construct("SubClassOf", ("a", Construct("ObjectMinCardinality", (2, "r", "b")))))
    ['a', 'SubClassOf', 'r', 'min', '2', 'b']
    """
    if not isinstance(term, Construct):
        return [term.text if isinstance(term, Literal) else str(term)]
    keyword, parts = _KEYWORDS.get(term.kind, term.kind), [verbalize_axiom(arg) for arg in term.args]
    if term.kind in ("ObjectPropertyAssertion", "DataPropertyAssertion"):
        return parts[1] + parts[0] + parts[2]
    if term.kind.endswith("Cardinality"):
        return [*parts[1], keyword, *parts[0], *chain.from_iterable(parts[2:])]
    if term.kind == "ClassAssertion":
        parts.reverse()
    tokens = [token for part in parts for token in (keyword, *part)]
    return tokens[1:] if len(parts) > 1 else tokens or [keyword]


def _build_graph(ontology: Ontology, recipe: Recipe, nodes: dict[str, int]) -> Graph:
    build_triples = project_ontology if recipe.graph == "projection" else build_rdf_graph
    triples = build_triples(ontology) if recipe.graph else []
    if recipe.walker == "node2vec":
        # Inverse edges give every reached node an outgoing edge.
        triples += [(b, f"{relation} inverse", a) for a, relation, b in triples if relation not in TAXONOMY]
    token_triples = np.fromiter(map(nodes.__getitem__, chain.from_iterable(triples)), np.int64).reshape(-1, 3)
    weights = np.array([recipe.taxonomy_weight if relation in TAXONOMY else 1.0 for _, relation, _ in triples])
    return Graph(len(nodes), token_triples, weights)
