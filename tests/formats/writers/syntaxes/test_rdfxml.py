import pytest

from ontosub.export import Change
from ontosub.formats import read
from ontosub.formats.parsers.document import DEFAULT_BASE
from ontosub.ontology import Edge
from tests.formats.writers.tool_ontology import PROVENANCE, create_upload, get_changed_lines, parse_edges, patch_content

A, B, C, D = (f"http://x.org/t#{name}" for name in "ABCD")


def build_document(body, base=' xml:base="http://x.org/t"', rdfs="rdfs"):
    return f"""<?xml version="1.0"?>
<!DOCTYPE rdf:RDF [ <!-- it's > here --> <!ENTITY x "http://x.org/"> <!ENTITY t "&x;t#"> ]>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"{base}
  xmlns:{rdfs}="http://www.w3.org/2000/01/rdf-schema#"
  xmlns:owl="http://www.w3.org/2002/07/owl#">
  <owl:Class rdf:about="#C">
    <{rdfs}:label>c</{rdfs}:label>
  </owl:Class>
  {body}
</rdf:RDF>
"""


def test_self_closing_element_is_expanded():
    assert get_changed_lines(build_document('<owl:Class rdf:ID="A"/>', rdfs="s"), Edge(A, C)) == [
        '-  <owl:Class rdf:ID="A"/>',
        '+  <owl:Class rdf:ID="A">',
        '+    <s:subClassOf rdf:resource="#C"/>',
        "+  </owl:Class>",
    ]


def test_parent_iri_reuses_the_existing_serialization():
    text = build_document("<owl:Class rdf:about='&t;B'/>")
    assert get_changed_lines(text, Edge(C, B)) == ["+    <rdfs:subClassOf rdf:resource='&t;B'/>"]


def test_new_property_follows_the_document_property_order():
    text = build_document(
        '<owl:Class rdf:ID="A"><rdfs:label>a</rdfs:label><rdfs:subClassOf rdf:resource="#B"/></owl:Class>'
    )
    assert '</rdfs:label>\n    <rdfs:subClassOf rdf:resource="#A"/>\n' in patch_content(text, Edge(C, A))


def test_relative_iris_stay_relative():
    text = build_document('<owl:Class rdf:ID="A"><rdfs:subClassOf rdf:resource="#B"/></owl:Class>', base="")
    patched_text = patch_content(text, Change(Edge(f"{DEFAULT_BASE}#B", f"{DEFAULT_BASE}#C"), **PROVENANCE))
    assert "invalid" not in patched_text
    assert len(parse_edges(patched_text)) == 2


@pytest.mark.parametrize(
    "similar_text",
    [
        '<!-- <owl:Class rdf:about="#A"> <rdfs:subClassOf rdf:resource="#B"/> </owl:Class> -->',
        '<owl:Class rdf:about="#D"><rdfs:comment><![CDATA[</owl:Class><owl:Class rdf:about="#A">]]></rdfs:comment></owl:Class>',  # noqa: E501
        '<owl:Class rdf:about="#D" rdfs:label="a /> b"/>',
        '<owl:Class rdf:about="#A" xml:base="http://other.org/"><rdfs:label>another A</rdfs:label></owl:Class>',
    ],
)
def test_text_that_resembles_the_subject_is_unchanged(similar_text):
    patched_text = patch_content(
        build_document(similar_text + '\n  <owl:Class rdf:about="#A"></owl:Class>'), Edge(A, C)
    )
    assert similar_text in patched_text
    assert parse_edges(patched_text) == {Edge(A, C)}


def test_class_defined_inside_a_replaced_edge_keeps_its_definition():
    text = build_document("""<owl:Class rdf:ID="A">
    <rdfs:subClassOf>
      <owl:Class rdf:ID="B">
        <rdfs:label>bee</rdfs:label>
        <rdfs:subClassOf><owl:Class rdf:ID="D"/></rdfs:subClassOf>
      </owl:Class>
    </rdfs:subClassOf>
  </owl:Class>""")
    patched_text = patch_content(text, Change(Edge(A, C), replaces=(B,)), Change(Edge(B, C), replaces=(D,)))
    assert parse_edges(patched_text) == {Edge(A, C), Edge(B, C)}
    assert read(create_upload(patched_text)).entities == read(create_upload(text)).entities


@pytest.mark.parametrize("rest", ["/>", "><rdfs:label>i</rdfs:label></t:B>"])
def test_type_that_is_the_name_of_the_element_can_be_replaced(rest):
    text = build_document(f'<owl:Class rdf:ID="B"/><t:B xmlns:t="http://x.org/t#" rdf:about="#A"{rest}')
    assert parse_edges(patch_content(text, Change(Edge(A, C, "type"), replaces=(B,)))) == {Edge(A, C, "type")}


def test_type_that_is_repeated_at_each_mention_is_replaced_in_each():
    mention = '<B xmlns="http://x.org/t#" rdf:about="#A"/>'
    text = build_document(
        f'{mention}<owl:Thing rdf:ID="D"><owl:differentFrom>{mention}</owl:differentFrom></owl:Thing>'
    )
    assert patch_content(text, Change(Edge(A, C, "type"), replaces=(B,))) == text.replace("<B ", "<C ")


def test_missing_namespace_is_declared():
    text = """<RDF xmlns="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
     xmlns:o="http://www.w3.org/2002/07/owl#"><o:Class r:about="http://x.org/t#A"/><o:Class r:about="http://x.org/t#B"/></RDF>"""
    assert parse_edges(patch_content(text, Change(Edge(A, B), **PROVENANCE))) == {Edge(A, B)}
