import gzip
import re

import pytest

from ontosub.formats import ReadError, read
from ontosub.ontology.namespaces import get_namespace
from tests.formats.parsers.snippets import build_turtle, get_local_names, read_snippet, strip_namespaces

MERGED_STATEMENTS = """obo:CL_1 rdfs:subClassOf obo:BFO_1 ; rdfs:label "cell" . obo:CL_2 rdfs:subClassOf obo:CL_1 .
obo:BFO_1 rdfs:label "entity" ."""


def get_own_namespaces(ontology):
    return {strip_namespaces(get_namespace(entity.iri)) for entity in ontology.entities if entity.own}


@pytest.mark.parametrize(
    ("name", "namespace"),
    [
        ("paper/foodon.owl.gz", "FOODON_"),
        ("releases/cl-2022.obo.gz", "CL_"),
        ("releases/envo-2025.obo.gz", "ENVO_"),
        ("formats/eco-imports/eco-edit.owl", "ECO_"),
        ("formats/stato-1.3.owl", "STATO_"),
    ],
)
def test_real_ontology_owns_exactly_its_id_space(data, name, namespace):
    ontology = read(data / name)
    assert get_local_names(ontology, own=True) == {
        name for name in get_local_names(ontology) if name.startswith(namespace)
    }


def test_merged_namespaces_are_imported_without_ontology_iri(data):
    text = gzip.decompress((data / "releases" / "envo-2025.obo.gz").read_bytes())
    namespaces = get_own_namespaces(read_snippet(re.sub(rb"\nontology: .*", b"", text)))
    assert "ENVO_" in namespaces and not namespaces & {"PATO_", "CHEBI_", "UBERON_", "BFO_"}


@pytest.mark.parametrize("iri", ["obo:cl.owl", "obo:cl\\/imports\\/bfo_import.owl", "<urn:untitled-7>", "[]"])
def test_upper_ontology_terms_are_imported_for_any_ontology_iri(iri):
    assert get_local_names(read_snippet(build_turtle(f"{iri} a owl:Ontology . {MERGED_STATEMENTS}")), own=True) == {
        "CL_1",
        "CL_2",
    }


def test_small_ontology_with_large_import_owns_its_terms():
    assert "Mine" in get_local_names(
        read_snippet(build_turtle(f":Mine rdfs:subClassOf obo:CL_2 . {MERGED_STATEMENTS}")), own=True
    )


def test_a_renamed_ontology_owns_its_old_namespace_and_its_data():
    old_declarations = " ".join(f"<http://old.example.com/t#C{n}> a owl:Class ." for n in range(5))
    ontology = read_snippet(
        build_turtle(
            f"<http://example.org/tools> a owl:Ontology . :New a owl:Class . <urn:x:i> a :New . {old_declarations}"
        )
    )
    assert not get_local_names(ontology, own=False)


def test_undescribed_terms_belong_to_missing_import():
    body = ':A rdfs:subClassOf :Shared ; rdfs:label "a" . :B a owl:Class ; rdfs:label "b" .'
    ontology = read_snippet(
        build_turtle(f"<http://example.org/tools> a owl:Ontology ; owl:imports <urn:shared> . {body}")
    )
    assert get_local_names(ontology, own=False) == {"Shared"}


@pytest.mark.parametrize("prefix", ["BFO", "BFO:", " BFO_", "obo:BFO_", "http://purl.obolibrary.org/obo/BFO_"])
def test_own_argument_overrides_inference(prefix):
    assert get_local_names(read_snippet(build_turtle(MERGED_STATEMENTS), own=[prefix]), own=True) == {"BFO_1"}


def test_unmatched_own_prefix_raises_read_error():
    with pytest.raises(ReadError, match=r"no term starts with GO.*CL_"):
        read_snippet(build_turtle(MERGED_STATEMENTS), own=["BFO", "GO"])
