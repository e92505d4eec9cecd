import pytest

from ontosub.export import Change
from ontosub.ontology import Edge, RemoveAxiom
from tests.formats.writers.tool_ontology import PROVENANCE, apply_changes, get_changed_lines, parse_edges, patch_content

A, B, C, D = (f"http://x.org/t#{name}" for name in "ABCD")
HEADER = """@prefix : <http://x.org/t#> .
PREFIX owl: <http://www.w3.org/2002/07/owl#>
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#>.
:B a owl:Class . :C a owl:Class.
:D a owl:Class .
"""
BODIES = [
    ":A rdfs:subClassOf :B.",
    ":A a owl:Class ; rdfs:subClassOf :B ; ; .",
    ':A rdfs:subClassOf :B, # why. "\n :D .',
    ":A rdfs:subClassOf :D, # why\n :B . # really",
    ":A rdfs:subClassOf :B ; # why\n rdfs:subClassOf :D .",
    ":A a owl:Class .\n:A rdfs:subClassOf :B .\n:A rdfs:subClassOf :D .",
    ':A rdfs:comment """. ;\n:A rdfs:subClassOf "x" . \\"""", \'it\\\'s.\'@en, 1.5 ; rdfs:subClassOf :B .',
    ":A rdfs:subClassOf [ a owl:Class ; owl:unionOf ( :B :D ) ], :B .",
    "@base <http://x.org/t> .\n<#A> rdfs:subClassOf <#B> .",
    "@prefix : <http://other.org/> .\n:C a owl:Class .\n<http://x.org/t#\\u0041> rdfs:subClassOf <http://x.org/t#B> .",
    ":v1.2 a owl:Class .\n:A rdfs:subClassOf :v1.2, :B .",
]


@pytest.mark.parametrize("body", BODIES)
@pytest.mark.parametrize("replaces", [(), (B,), (B, D)])
def test_each_statement_form_is_patched(body, replaces):
    patched_text = patch_content(HEADER + body, Change(Edge(A, C), replaces, **PROVENANCE))
    assert parse_edges(patched_text) == parse_edges(HEADER + body) - {Edge(A, iri) for iri in replaces} | {Edge(A, C)}
    assert patched_text.count("# ") == body.count("# ")


@pytest.mark.parametrize("ending", [' ;\n\trdfs:label "a" ;\n\t.\n', " .\n"])
def test_file_with_a_line_for_each_property_gains_one_line(ending):
    body = ":A\n\ta owl:Class ;\n\trdfs:subClassOf :B" + ending
    assert get_changed_lines(HEADER + body, Edge(A, C)) == ["+\trdfs:subClassOf :C ;"]


def test_missing_statement_is_inserted():
    assert ":A rdfs:subClassOf :C .\n" in patch_content(HEADER + ":B rdfs:subClassOf :A .\n", Edge(A, C))


@pytest.mark.parametrize("suffix", ['{| rdfs:comment "x" ; rdfs:label "y", "z" |}', "~ :reifier"])
def test_triple_with_an_rdf_12_annotation_is_not_removed(suffix):
    result = apply_changes(f"{HEADER}:A rdfs:subClassOf :B {suffix} .", Change(Edge(A, C), (B,)))
    assert f":B {suffix}" in result.download[1].decode()
    assert parse_edges(result.download[1]) == {Edge(A, B), Edge(A, C)}
    assert [failure.change for failure in result.failures] == [
        RemoveAxiom(Edge(A, B).to_axiom(), Edge(A, C).to_axiom())
    ]
