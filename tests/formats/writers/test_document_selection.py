import pytest

from ontosub.export import Change
from ontosub.formats import Upload
from ontosub.ontology import Edge
from tests.formats.writers.tool_ontology import FAULTS_DIRECTORY, apply_changes, parse_edges

OBO = "http://purl.obolibrary.org/obo/"
TOOL, SAW, BOW_SAW, MALLET = (f"{OBO}WSH_000000{number}" for number in range(1, 5))
MODULE_AXIOMS = f'AnnotationAssertion(rdfs:label <{BOW_SAW}> "bow saw")\nSubClassOf(<{BOW_SAW}> <{TOOL}>)'


def create_closure(path, iri, main_axioms="", header=""):
    main = f"Ontology(<{OBO}wsh.owl>\nImport(<{iri}>)\nSubClassOf(<{SAW}> <{TOOL}>)\nDeclaration(Class(<{MALLET}>))\n"
    module = f"{header}Ontology(<{iri}>\n{MODULE_AXIOMS}\n)\n"
    return Upload.from_files({"wsh-edit.owl": f"{main}{main_axioms})\n".encode(), path: module.encode()})


def test_edges_go_to_the_edit_file_and_an_imported_subject_gets_a_note():
    upload = Upload.from_path(FAULTS_DIRECTORY / "edge-in-import-module" / "wsh-edit.owl")
    edges = [Edge(f"{OBO}WSH_00000{subject}", f"{OBO}WSH_00000{subject // 10}0") for subject in (13, 21, 45)]
    result = apply_changes(upload, *edges, Edge(OBO + "MAT_0000001", OBO + "WSH_0000010"))
    assert (list(result.files), result.failures) == (["wsh-edit.owl"], [])
    [note] = result.notes
    assert "MAT_0000001" in note
    assert "WSH_" not in note


@pytest.mark.parametrize(
    ("path", "iri", "header"),
    [
        ("imports/merged_import.owl", OBO + "wsh/imports/merged_import.owl", ""),
        ("definitions.owl", OBO + "wsh/patterns/definitions.owl", ""),
        ("components/saws.owl", OBO + "wsh/saws.owl", ""),
        ("saws_import.ofn", OBO + "wsh/saws.owl", ""),
        ("saws.owl", OBO + "wsh/saws.owl", "# Built by make. DO NOT EDIT.\n"),
        ("mat.owl", OBO + "mat.owl", ""),
        ("upper.owl", "https://example.org/upper", ""),
    ],
)
def test_generated_or_foreign_module_is_never_edited(path, iri, header):
    result = apply_changes(create_closure(path, iri, header=header), Change(Edge(BOW_SAW, SAW), (TOOL,)))
    assert list(result.files) == ["wsh-edit.owl"]
    [(removal, cause)] = result.failures
    assert removal.axiom == Edge(BOW_SAW, TOOL).to_axiom()
    assert cause.startswith(f"{path} asserts it")


def test_own_module_that_asserts_the_parents_receives_the_edge():
    upload = create_closure("edits/saws.owl", OBO + "wsh/saws.owl", f"Declaration(Class(<{BOW_SAW}>))")
    result = apply_changes(upload, Change(Edge(BOW_SAW, SAW), (TOOL,)))
    assert (list(result.files), result.failures, result.notes) == (["edits/saws.owl"], [], [])
    name, data = apply_changes(upload, Edge(BOW_SAW, SAW), Edge(MALLET, TOOL)).download
    assert name == "wsh-edit-changed.zip"
    assert parse_edges(data) == parse_edges(upload) | {Edge(BOW_SAW, SAW), Edge(MALLET, TOOL)}


def test_main_document_is_selected_if_it_asserts_a_parent_and_the_module_only_a_label():
    upload = create_closure("saws.owl", OBO + "wsh/saws.owl", f"SubClassOf(<{BOW_SAW}> <{MALLET}>)")
    files = upload.files | {"saws.owl": upload.files["saws.owl"].replace(b"SubClassOf", b"# ")}
    assert list(apply_changes(Upload.from_files(files), Edge(BOW_SAW, SAW)).files) == ["wsh-edit.owl"]


def test_edge_is_removed_from_every_own_module_that_asserts_it():
    upload = create_closure("saws.owl", OBO + "wsh/saws.owl", f"SubClassOf(<{BOW_SAW}> <{TOOL}>)")
    result = apply_changes(upload, Change(Edge(BOW_SAW, SAW), (TOOL,)))
    assert parse_edges(result.download[1]) == {Edge(SAW, TOOL), Edge(BOW_SAW, SAW)}
    assert result.failures == []
