from itertools import pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from msgspec import structs

from ontosub.embeddings import Recipe
from ontosub.embeddings.documents import Documents, Sentences
from ontosub.ontology import Entity, Ontology
from tests.embeddings.synthetic import build_existential, build_ontology, build_subsumption

CAKE = Ontology(
    (Entity("A", "class", "plum cake", definition="Sweet."), Entity("B", "class", "plum")),
    (build_subsumption("A", build_existential("R", "B")),),
    properties={"R": "made of"},
)
STRUCTURE_ONLY = Recipe(annotations=None, documents=("structure",))


def to_lists(sentences):
    return [sentences.tokens[start:end].tolist() for start, end in pairwise(sentences.bounds)]


def sample_corpus(source, recipe=STRUCTURE_ONLY, **changes):
    documents = Documents(source, structs.replace(recipe, **changes))
    names = [*documents.words, *documents.nodes, *["?"] * documents.size]
    batches = documents.sample_epoch(np.random.default_rng(0))
    return {" ".join(names[token] for token in row) for batch in batches for row in to_lists(batch)}


def test_the_structure_document_has_walks_and_axioms():
    assert sample_corpus(CAKE) == {"A R B", "A SubClassOf R some B"}
    assert sample_corpus(CAKE, graph=None) == {"A SubClassOf R some B"}


def test_the_lexical_document_expands_iris_to_words_and_adds_annotations():
    assert sample_corpus(CAKE, documents=("lexical",), annotations="words") == {
        "plum cake made of plum",
        "plum cake sub class of made of some plum",
        "plum cake sweet",
        "plum",
    }


def test_the_combined_document_keeps_one_iri():
    sentences = sample_corpus(CAKE, documents=("combined",), axioms=False, walks=50)
    assert sentences == {"A made of plum", "plum cake R plum", "plum cake made of B"}


def test_opa2vec_annotates_the_iri():
    assert sample_corpus(CAKE, graph=None, axioms=False, annotations="iri") == {"A plum cake", "A sweet", "B plum"}


def test_weisfeiler_lehman_walks_relabel_all_but_the_start():
    assert sample_corpus(CAKE, walker="wl", axioms=False, walks=50) == {"A R B", "A R ?"}


def test_node2vec_walks_follow_inverse_edges():
    assert sample_corpus(CAKE, walker="node2vec", axioms=False) == {"A R B R inverse A", "B R inverse A R B"}


def test_the_taxonomy_can_be_weighted():
    mixed_ontology = build_ontology(
        "ABC", [build_subsumption("A", "C"), build_subsumption("A", build_existential("R", "B"))]
    )
    assert sample_corpus(mixed_ontology, axioms=False, taxonomy_weight=0, walks=50) == {"A R B"}


def test_the_corpus_of_a_dense_graph_does_not_grow_with_its_paths():
    names = [f"c{i}" for i in range(40)]
    clique = build_ontology(names, [build_subsumption(a, build_existential("R", b)) for a in names for b in names])
    documents = Documents(clique, structs.replace(STRUCTURE_ONLY, axioms=False, hops=10, walks=2))
    assert sum(len(batch.tokens) for batch in documents.sample_epoch(np.random.default_rng(0))) == 40 * 2 * 21


@given(st.lists(st.lists(st.integers(0, 2))), st.lists(st.lists(st.integers(0, 9)), min_size=3, max_size=3))
def test_token_expansion_agrees_with_lists(sentences, expansions):
    expanded_sentences = Sentences.from_lists(sentences).expand_tokens(Sentences.from_lists(expansions))
    assert to_lists(expanded_sentences) == [
        [word for token in sentence for word in expansions[token]] for sentence in sentences
    ]
