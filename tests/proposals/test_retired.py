import pytest

from ontosub.proposals.retired import find_retired_entities
from tests.embeddings.synthetic import build_ontology, build_subsumption


def list_retired(source):
    return {
        entity.iri
        for entity, is_retired in zip(source.entities, find_retired_entities(source), strict=True)
        if is_retired
    }


@pytest.mark.parametrize(
    "label", ["Retired Concept", "ObsoleteClass", "_obsolete", "deprecated terms", "Veraltete Begriffe"]
)
def test_container_retires_its_whole_branch(label):
    axioms = [
        build_subsumption("saw", label),
        build_subsumption("hacksaw", "saw"),
        build_subsumption("saw", "tool"),
        build_subsumption("drill", "tool"),
    ]
    assert list_retired(build_ontology([label, "saw", "hacksaw", "tool", "drill"], axioms)) == {label, "saw", "hacksaw"}


@pytest.mark.parametrize("label", ["obsolete saw", "OBSOLETE: saw", "saw (retired)", "saw [deprecated]"])
def test_marker_retires_only_its_term(label):
    assert list_retired(build_ontology([label, "hacksaw"], [build_subsumption("hacksaw", label)])) == {label}


@pytest.mark.parametrize(
    "label", ["retired employee", "obsolescence", "obsolescence reason", "withdrawn offer", "class"]
)
def test_similar_labels_are_live(label):
    assert list_retired(build_ontology([label, "child"], [build_subsumption("child", label)])) == set()


def test_root_of_deprecated_terms_is_a_container_in_any_language():
    deprecated = dict.fromkeys("abcd", ())
    axioms = [build_subsumption(child, "ullakko") for child in [*deprecated, "saha"]] + [
        build_subsumption(c, "työkalu") for c in ("a", "pora")
    ]
    assert list_retired(build_ontology(["ullakko", "saha", "työkalu", "pora"], axioms, deprecated=deprecated)) == {
        "ullakko",
        "saha",
    }
