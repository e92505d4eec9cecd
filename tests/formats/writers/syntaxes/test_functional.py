from ontosub.export import Change
from ontosub.ontology import Edge
from tests.formats.writers.tool_ontology import PROVENANCE, get_changed_lines, parse_edges, patch_content

A, B, C, D = (f"http://x.org/t#{name}" for name in "ABCD")
TEXT = """Prefix(:=<http://x.org/t#>)
Prefix(dcterms:=<http://purl.org/dc/terms/>)
Ontology(<http://x.org/t>
Declaration(Class(:A))
Declaration(Class(:B))
Declaration(Class(:C))
Declaration(Class(:D))
Declaration(AnnotationProperty(dcterms:title))

# Class: :B (b)

AnnotationAssertion(rdfs:comment :B "SubClassOf(:B :C))")
SubClassOf( Annotation(rdfs:comment "a ) \\" b")
    :B :D )

)"""


def test_missing_heading_is_inserted_at_its_sorted_position():
    patched_text = patch_content(TEXT, Edge(A, B), Edge(C, D))
    assert "\n\n# Class: :A (A)\n\nSubClassOf(:A :B)\n\n# Class: :B (b)\n" in patched_text
    assert patched_text.endswith(":B :D )\n\n# Class: :C (C)\n\nSubClassOf(:C :D)\n\n)")


def test_provenance_declaration_is_inserted_at_its_sorted_position():
    assert get_changed_lines(TEXT, Change(Edge(B, C), contributor='A "B" \\', date=PROVENANCE["date"]))[:2] == [
        "+Declaration(AnnotationProperty(dcterms:contributor))",
        "+Declaration(AnnotationProperty(dcterms:date))",
    ]


def test_annotations_move_verbatim():
    patched_text = patch_content(TEXT, Change(Edge(B, C), replaces=(D,)))
    assert 'SubClassOf(Annotation(rdfs:comment "a ) \\" b") :B :C)\n' in patched_text
    assert parse_edges(patched_text) == {Edge(B, C)}
