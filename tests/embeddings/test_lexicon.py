from ontosub.embeddings.lexicon import build_lexicon
from ontosub.ontology import Annotation, Entity, Ontology
from tests.embeddings.synthetic import build_ontology

NERVES = build_ontology(["cranial nerve formation", "facial nerve formation", "hypoglossal nerve formation"])


def test_inverted_index_matches_the_paper_example():
    lexicon = build_lexicon(NERVES)
    matrix = lexicon.build_inverted_index().toarray()
    assert matrix[lexicon.words["cranial"]].tolist() == [1, 0, 0]
    assert matrix[lexicon.words["nerve"]].tolist() == [1, 1, 1]


def test_co_occurrence_matrix_matches_the_paper_example():
    lexicon = build_lexicon(NERVES)
    matrix = lexicon.build_co_occurrence_matrix().toarray()
    assert matrix[lexicon.words["nerve"]].tolist() == [1] * 5
    co_occurring_words = {word for word, column in lexicon.words.items() if matrix[lexicon.words["facial"], column]}
    assert co_occurring_words == {"facial", "nerve", "formation"}


def test_lexicon_includes_annotation_text_and_excludes_iris():
    entity = Entity("x", "class", "CD4 cell", ("helper",), "细胞")
    annotations = (
        Annotation("x", "comment", "see https://example.org/page too"),
        Annotation("x", "p", "urn:y", is_iri=True),
    )
    lexicon = build_lexicon(Ontology((entity,), annotations=annotations))
    assert set(lexicon.words) == {"cd4", "cell", "helper", "细", "胞", "see", "too"}
    assert lexicon.labels.shape == (1, 2)
    assert lexicon.annotations.nnz == 7
