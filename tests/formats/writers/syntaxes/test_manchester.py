import pytest

from ontosub.export import Change
from ontosub.ontology import Edge
from tests.formats.writers.tool_ontology import PROVENANCE, parse_edges, patch_content

A, B, C, D = (f"http://x.org/t#{name}" for name in "ABCD")
HEADER = "Prefix: : <http://x.org/t#>\nOntology: <http://x.org/t>\nObjectProperty: r\nClass: B\nClass: C\nClass: D\n"
FRAMES = [
    "Class: A",
    "Class: A SubClassOf: B",
    "Class: A\n  SubClassOf: D, # why\n    B\n  DisjointWith: C",
    "Class: A\n  SubClassOf: B\n  SubClassOf: D",
    "Class: A\n  SubClassOf: B\nClass: A\n  SubClassOf: D",
    'Class: A\n  Annotations: rdfs:comment "Class: C SubClassOf: B,"@en, rdfs:label "a"\n  EquivalentTo: r some B',
    'Class: A SubClassOf: Annotations: rdfs:comment "x"^^xsd:string, rdfs:seeAlso B B, r only (B or D)',
    'Class: A SubClassOf: Annotations: Annotations: rdfs:label "y" rdfs:comment "x" B Annotations: rdfs:label "a"',
    "class: A * note\n  subclassof: B, 'a: b'\nClass: 'a: b'",
    "Class: A SubClassOf: r some {i, j}, B\nIndividual: i\nIndividual: j",
]


@pytest.mark.parametrize("frame", FRAMES)
@pytest.mark.parametrize("replaces", [(), (B,), (B, D)])
def test_each_frame_form_is_patched(frame, replaces):
    patched_text = patch_content(HEADER + frame, Change(Edge(A, C), replaces, **PROVENANCE))
    assert parse_edges(patched_text) == parse_edges(HEADER + frame) - {Edge(A, iri) for iri in replaces} | {Edge(A, C)}
    assert all(patched_text.count(text) == frame.count(text) for text in ('"x"', '"y"', "# why"))


def test_missing_frame_is_inserted():
    assert "Class: :A\n  SubClassOf: C\nClass: B" in patch_content(HEADER + "Class: E\n  SubClassOf: A\n", Edge(A, C))


def test_name_without_a_default_prefix_resolves_against_the_ontology_iri():
    text = "Ontology: <http://x.org/t>\nClass: A\n  SubClassOf: B\nClass: B\nClass: C\n"
    assert patch_content(text, Change(Edge(A, C), (B,))) == text.replace("SubClassOf: B", "SubClassOf: C")
