"""A replacement preserves the comments, literals and identifiers of the replaced axiom."""

import pytest

from ontosub.export import Change
from ontosub.ontology import Edge, RemoveAxiom
from tests.formats.writers.tool_ontology import FAULTS_DIRECTORY, apply_changes, parse_edges, patch_content

A, B, C = (f"http://example.org/z#{name}" for name in "ABC")
REPLACEMENT, REMOVAL = Change(Edge(C, B), (A,)), RemoveAxiom(Edge(C, A).to_axiom())
TEMPLATES = {
    "functional": "Prefix(:=<http://example.org/z#>)\nOntology(\nDeclaration(Class(:B))\n{}\n)\n",
    "manchester": "Prefix: : <http://example.org/z#>\nOntology:\nClass: A\nClass: B\nClass: C\n  {}\n",
    "turtle": "@prefix : <http://example.org/z#> .\n@prefix owl: <http://www.w3.org/2002/07/owl#> .\n"
    "@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .\n:B a owl:Class .\n{}\n",
    "owlxml": '<Ontology xmlns="http://www.w3.org/2002/07/owl#" xml:base="http://example.org/z">\n'
    '<Declaration><Class IRI="#B"/></Declaration>\n{}\n</Ontology>\n',
    "rdfxml": '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xml:base="http://example.org/z"\n'
    'xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#" xmlns:owl="http://www.w3.org/2002/07/owl#">\n'
    '<owl:Class rdf:ID="B"/>\n<owl:Class rdf:ID="C">\n{}\n</owl:Class>\n</rdf:RDF>\n',
}
OBO_TEXT = "idspace: z http://example.org/z#\n\n[Term]\nid: z:A\nname: old\n\n[Term]\nid: z:B\n\n[Term]\nid: z:C\n"


@pytest.mark.parametrize("change", [REPLACEMENT, REMOVAL], ids=["replacement", "removal"])
@pytest.mark.parametrize(
    ("syntax", "axiom"),
    [
        ("functional", "SubClassOf(:C # agreed\n  <http://example.org/z#A>)"),
        ("functional", 'SubClassOf(Annotation(rdfs:comment # agreed\n "#x") :C :A) Declaration(Class(:A))'),
        ("functional", "SubClassOf(:C :A) # agreed"),
        ("manchester", "SubClassOf: # agreed\n A"),
        ("manchester", "subclassof: ( * agreed\n A )"),
        ("manchester", 'SubClassOf: Annotations: rdfs:comment "#x" # agreed\n A, owl:Thing'),
        ("turtle", ":C a owl:Class ;\n  rdfs:subClassOf # agreed\n    :A ."),
        ("turtle", ":C rdfs:subClassOf # agreed\n  <http://example.org/z#A> ; a owl:Class ."),
        ("turtle", ":C # agreed\n  rdfs:subClassOf :A . :C a owl:Class ."),
        ("owlxml", '<SubClassOf><Class IRI="#C"/><!-- agreed --><Class IRI="#A"/></SubClassOf>'),
        ("rdfxml", '<rdfs:subClassOf><!-- agreed --><rdf:Description rdf:about="#A"/></rdfs:subClassOf>'),
        ("rdfxml", '<rdfs:subClassOf><owl:Class rdf:about="#A"><!-- agreed --></owl:Class></rdfs:subClassOf>'),
    ],
)
def test_comment_inside_the_removed_axiom_is_kept_once(syntax, axiom, change):
    result = apply_changes(TEMPLATES[syntax].format(axiom), change)
    patched_text = result.download[1].decode()
    is_quoted = change is REMOVAL and any("agreed" in note for note in result.notes)
    assert patched_text.count(" agreed") == (not is_quoted)
    assert parse_edges(patched_text) == ({Edge(C, B)} if change is REPLACEMENT else set())


@pytest.mark.parametrize(("comment", "is_quoted"), [("old", False), ("old (agreed with Ann)", True)])
def test_obo_comment_is_quoted_unless_it_is_the_parent_name(comment, is_quoted):
    notes = apply_changes(f'{OBO_TEXT}is_a: z:A {{source="a ! b"}} ! {comment}\n', REPLACEMENT).notes
    assert [note.endswith(comment) for note in notes] == [False] + [True] * is_quoted


@pytest.mark.parametrize(("newline", "inner_newline"), [("\r\n", "\n"), ("\n", "\r\n")])
@pytest.mark.parametrize(
    ("syntax", "axiom"),
    [
        ("functional", 'SubClassOf(Annotation(rdfs:comment "LITERAL") :C :A)'),
        ("manchester", 'SubClassOf: Annotations: rdfs:comment "LITERAL" A'),
        (
            "owlxml",
            '<SubClassOf><Annotation><AnnotationProperty IRI="#p"/><Literal>LITERAL</Literal></Annotation>'
            '<Class IRI="#C"/><Class IRI="#A"/></SubClassOf>',
        ),
    ],
)
def test_newline_in_a_moved_literal_is_unchanged(syntax, axiom, newline, inner_newline):
    literal = f"line1{inner_newline}line2"
    text = TEMPLATES[syntax].format(axiom).replace("\n", newline).replace("LITERAL", literal)
    assert literal in patch_content(text, REPLACEMENT)


def test_rdf_id_moves_to_the_replacement():
    text = (FAULTS_DIRECTORY / "replace-drops-rdf-id" / "o.rdf").read_text("utf-8")
    result = apply_changes(text, REPLACEMENT)
    assert '<rdfs:subClassOf rdf:ID="st1" rdf:resource="#B"/>' in result.download[1].decode()
    assert result.download[1].count(b"subClassOf") == 1
    assert 'rdf:ID="st1"' in result.notes[0]
    assert 'rdf:ID="st1"' in apply_changes(text, REMOVAL).notes[0]


def test_nested_declaration_and_property_attributes_of_the_old_parent_are_kept():
    nested_element = '<owl:Class rdf:about="#A" rdfs:label="a"/>'
    assert nested_element in patch_content(
        TEMPLATES["rdfxml"].format(f"<rdfs:subClassOf>{nested_element}</rdfs:subClassOf>"), REMOVAL
    )
    text = TEMPLATES["rdfxml"].format('<rdfs:subClassOf rdf:resource="#A" rdfs:label="a"/>')
    result = apply_changes(text, REMOVAL)
    assert (result.files, [failure.change for failure in result.failures]) == ({}, [REMOVAL])
