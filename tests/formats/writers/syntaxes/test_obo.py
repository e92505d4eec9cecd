from ontosub.export import Change
from ontosub.ontology import Edge
from tests.formats.writers import tool_ontology as tools
from tests.formats.writers.tool_ontology import (
    PROVENANCE,
    get_changed_lines,
    parse_edges,
    patch_content,
    read_base_text,
)

EX = "http://example.org/EX_"


def test_clause_is_inserted_in_sorted_order_with_a_label_comment():
    patched_text = patch_content(
        read_base_text("obo"), Edge(tools.SAW, tools.CUTTING_TOOL), Edge(tools.CUTTING_TOOL, tools.TOOL)
    )
    assert "is_a: EX:0000002 ! hand tool\nis_a: EX:0000008 ! cutting tool\nrelationship:" in patched_text
    assert "name: cutting tool\nis_a: EX:0000001 ! tool\nintersection_of:" in patched_text


def test_file_without_label_comments_gets_none():
    text = tools.VARIANTS["no comments"](read_base_text("obo"))
    assert get_changed_lines(text, Edge(tools.SAW, tools.CUTTING_TOOL)) == ["+is_a: EX:0000008"]


def test_provenance_uses_the_files_idspace():
    text = read_base_text("obo").replace("ontology:", "idspace: terms http://purl.org/dc/terms/\nontology:")
    assert get_changed_lines(text, Change(Edge(tools.PART, tools.TOOL), **PROVENANCE)) == [
        f'+is_a: EX:0000001 {{terms:contributor="{tools.ORCID}", terms:date="2024-02-01"}} ! tool'
    ]


def test_label_cannot_terminate_its_comment():
    text = read_base_text("obo").replace("name: cutting tool", r"name: x\nis_obsolete: true\n\\")
    assert get_changed_lines(text, Edge(tools.SAW, tools.CUTTING_TOOL)) == ["+is_a: EX:0000008 ! x is_obsolete: true"]


def test_general_class_axiom_is_not_the_edge(cases):
    text = (cases / "obo-gci-qualifier.obo").read_text("utf-8")
    patched_text = patch_content(text, Edge(EX + "3", EX + "2"))
    patched_text = patch_content(patched_text, Change(Edge(EX + "3", EX + "4"), replaces=(EX + "2",)))
    assert 'is_a: EX:2 {gci_relation="part_of", gci_filler="EX:4"} ! saw' in patched_text
    assert Edge(EX + "3", EX + "2") not in parse_edges(patched_text)


def test_missing_stanza_is_inserted_at_its_sorted_position():
    text = "[Term]\nid: EX:1\n\n[Term]\nid: EX:3\nis_a: EX:2\nis_a: EX:4"
    obo = "http://purl.obolibrary.org/obo/EX_"
    assert patch_content(text, Edge(obo + "2", obo + "1"), Edge(obo + "4", obo + "1")) == (
        "[Term]\nid: EX:1\n\n[Term]\nid: EX:2\nis_a: EX:1\n\n"
        "[Term]\nid: EX:3\nis_a: EX:2\nis_a: EX:4\n\n[Term]\nid: EX:4\nis_a: EX:1"
    )
