"""The contract that every embedding must satisfy."""

import numpy as np
import pytest

from ontosub.embeddings import EMBEDDINGS, Recipe, embed, format_word2vec_lines
from ontosub.embeddings.methods import corpus
from ontosub.embeddings.neighbors import center_and_normalize
from ontosub.errors import OntoSubError
from ontosub.ontology import Entity, Ontology
from tests.embeddings.synthetic import build_food_ontology, build_ontology, build_subsumption

AXIOM_ONLY_EMBEDDINGS = {"owl2vec-node2vec", "rdf2vec", "onto2vec", "transe", "transr", "distmult", "elem"}


@pytest.fixture(autouse=True)
def short_training(monkeypatch):
    monkeypatch.setattr(corpus, "_MIN_TRAINING_TOKENS", 100_000)


@pytest.mark.parametrize("name", EMBEDDINGS)
def test_siblings_are_more_similar_than_other_pairs_and_seeding_is_deterministic(name):
    ontology = build_food_ontology()
    vectors = embed(ontology, name, dim=16).entities
    assert vectors.dtype == np.float32
    assert len(vectors) == len(ontology.entities)
    assert np.array_equal(vectors, embed(ontology, name, dim=16).entities)
    assert not np.array_equal(vectors, embed(ontology, name, dim=16, seed=1).entities)

    subjects, parents = ontology.hierarchy.edges
    cosines = center_and_normalize(vectors)[subjects] @ center_and_normalize(vectors)[subjects].T
    is_sibling = parents[:, None] == parents
    assert cosines[is_sibling & ~np.eye(len(parents), dtype=bool)].mean() > cosines[~is_sibling].mean() + 0.02


@pytest.mark.parametrize("name", EMBEDDINGS)
@pytest.mark.parametrize(
    "degenerate_ontology",
    [
        build_ontology(["a"]),
        build_ontology(["%", "细胞", "CD4"]),
        build_ontology("ab", [build_subsumption("a", "b")]),
        build_ontology("a", [], "ab"),
    ],
    ids=["one class", "flat", "one edge", "punned"],
)
def test_degenerate_ontology_embeds_or_raises_with_the_cause(name, degenerate_ontology):
    if name in AXIOM_ONLY_EMBEDDINGS and not degenerate_ontology.axioms:
        with pytest.raises(OntoSubError, match="logical axioms"):
            embed(degenerate_ontology, name)
    else:
        vectors = embed(degenerate_ontology, name).entities
        assert vectors.shape == (
            len(degenerate_ontology.entities),
            100 if name in ("owl2vec-both", "owl2vec-wl") else 50,
        )
        assert np.isfinite(vectors).all()


@pytest.mark.parametrize("name", ["inme", "come", "word2vec", "owl2vec"])
def test_an_entity_is_the_mean_of_its_words(name):
    ontology = build_food_ontology()
    embedding = embed(ontology, name, dim=8)
    mean = embedding.word_vectors[[embedding.words["plum"], embedding.words["cake"]]].mean(axis=0)
    np.testing.assert_allclose(embedding.entities[ontology.class_ids["plum cake"]], mean, atol=1e-6)


@pytest.mark.parametrize("name", ["inme", "owl2vec"])
def test_training_can_be_cancelled(name):
    def cancel(stage, fraction):
        if fraction > 0:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        embed(build_food_ontology(), name if name == "inme" else Recipe(epochs=1_000_000), progress=cancel)


def test_invalid_arguments_raise_with_the_cause():
    with pytest.raises(OntoSubError, match="inme"):
        embed(build_food_ontology(), "bert")
    with pytest.raises(OntoSubError, match="dimensions"):
        embed(build_food_ontology(), "inme", dim=0)
    with pytest.raises(OntoSubError, match="no classes"):
        embed(Ontology(()), "inme")
    with pytest.raises(OntoSubError, match="above zero"):
        Recipe(q=0)


def test_vectors_are_written_in_word2vec_text_format(tmp_path):
    entities = [Entity("x:a b", "class", "a"), Entity("x:细", "class", "b"), Entity("x:细", "individual", "b")]
    vectors = np.random.default_rng(0).normal(size=(3, 4)).astype(np.float32)
    path = tmp_path / "vectors.txt"
    path.write_text("".join(format_word2vec_lines(Ontology(tuple(entities)), vectors)), encoding="utf-8")
    header, *rows = (line.split(" ") for line in path.read_text(encoding="utf-8").splitlines())
    assert header == ["2", "4"]
    assert [row[0] for row in rows] == ["x:a%20b", "x:细"]
    np.testing.assert_allclose(np.array([row[1:] for row in rows], np.float32), vectors[:2], rtol=1e-6)
