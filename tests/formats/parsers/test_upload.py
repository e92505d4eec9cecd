import gzip

import pytest

from ontosub.formats import ReadError, Upload, read
from tests.formats.parsers.snippets import (
    build_omn,
    build_turtle,
    build_upload,
    build_zip,
    format_axioms,
    get_local_names,
    get_model,
)

MAIN_DOCUMENT = build_turtle(
    "<http://example.org/tools> a owl:Ontology ; owl:imports <http://example.org/parts> ."
    ":Saw rdfs:subClassOf obo:P_1 . :mine a :Saw ; obo:P_2 :yours ."
)
IMPORT_DOCUMENT = build_turtle(
    "<http://example.org/parts> a owl:Ontology ."
    'obo:P_1 a owl:Class ; rdfs:label "part" . obo:P_2 a owl:ObjectProperty .'
)
ANONYMOUS_IMPORT = IMPORT_DOCUMENT.replace("<http://example.org/parts>", "[]")


def build_catalog(path, entry='uri name="http://example.org/parts" uri'):
    return f'<catalog xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog"><group><{entry}="{path}"/></group></catalog>'


LAYOUTS = {
    "by name": {"parts.ttl": IMPORT_DOCUMENT},
    "packed": {"imports/parts.owl.gz": gzip.compress(IMPORT_DOCUMENT.encode())},
    "catalog": {"catalog-v001.xml": build_catalog("my%20files/x.owl"), "my files/x.owl": ANONYMOUS_IMPORT},
    "rewrite": {
        "catalog-v001.xml": build_catalog("lib/", 'rewriteURI uriStartString="http://example.org/" rewritePrefix'),
        "lib/parts": ANONYMOUS_IMPORT,
    },
}


def write_upload(directory, files):
    for name, content in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return Upload.from_path(directory / "main.owl")


@pytest.mark.parametrize("layout", LAYOUTS)
def test_imports_resolve_on_disk_in_a_zip_and_from_a_browser(tmp_path, layout):
    files = LAYOUTS[layout] | {"main.owl": MAIN_DOCUMENT}
    from_disk = write_upload(tmp_path, files)
    in_zip = build_zip(
        {f"repo/{name}": text for name, text in (files | {"README.md": "Hi", ".git/a.owl": "x"}).items()}
    )
    flattened_files = {name.rpartition("/")[2]: text for name, text in files.items()}
    for source in (
        from_disk,
        build_upload({"repo.zip": in_zip}),
        build_upload(flattened_files),
        Upload.from_files(from_disk.files),
    ):
        ontology = read(source)
        assert source.main.name.endswith("main.owl") and ontology.warnings == ()
        assert get_local_names(ontology, label="part", own=False) == {"P_1"}
        assert "ObjectPropertyAssertion(P_2 mine yours)" in format_axioms(ontology)


def test_cyclic_imports_resolve(tmp_path):
    parts = IMPORT_DOCUMENT + "<http://example.org/parts> owl:imports <http://example.org/tools> ."
    source = write_upload(tmp_path, {"main.owl": MAIN_DOCUMENT, "parts.owl": parts})
    assert len(source.documents) == 2 and read(source).warnings == ()


def test_import_resolves_by_ontology_iri():
    assert get_local_names(
        read(build_upload({"main.owl": MAIN_DOCUMENT, "download (3)": IMPORT_DOCUMENT})), label="part"
    ) == {"P_1"}


def test_manchester_uses_imported_property_declarations():
    main = build_omn("Import: <urn:sizes> Class: A SubClassOf: size min 1")
    sizes = build_turtle("<urn:sizes> a owl:Ontology . :size a owl:DatatypeProperty .")
    assert format_axioms(read(build_upload({"a.omn": main, "b.ttl": sizes}))) == {
        "SubClassOf(A DataMinCardinality(1 size))"
    }


def test_file_with_other_ontology_iri_does_not_satisfy_import(tmp_path):
    ontology = read(
        write_upload(
            tmp_path,
            {"main.owl": MAIN_DOCUMENT, "parts.ttl": build_turtle("<urn:x> a owl:Ontology . :X a owl:Class .")},
        )
    )
    assert "X" not in get_local_names(ontology) and "http://example.org/parts" in ontology.warnings[0]


def test_nothing_outside_the_upload_is_read(tmp_path, monkeypatch):
    external_path = tmp_path / "parts.owl"
    external_path.write_text(IMPORT_DOCUMENT)
    monkeypatch.chdir(tmp_path)
    for number, path in enumerate(
        ["../parts.owl", "a/../../parts.owl", "%2e%2e/parts.owl", external_path, external_path.as_uri()]
    ):
        files = {"main.owl": MAIN_DOCUMENT, "catalog-v001.xml": build_catalog(path)}
        direct_import_files = {
            "main.owl": MAIN_DOCUMENT.replace("http://example.org/parts", str(path).replace("\\", "/"))
        }
        archive = write_upload(tmp_path / str(number), {"main.owl": build_zip(files)})
        for source in (archive, build_upload(files), write_upload(tmp_path / f"d{number}", direct_import_files)):
            assert len(source.documents) == 1 and "not among the files" in read(source).warnings[0]


@pytest.mark.parametrize(("name", "is_resolved"), [("parts.owl", True), ("notes.txt", False)])
def test_catalog_resolves_ontology_file_in_sibling_directory(tmp_path, name, is_resolved):
    files = {
        "main.owl": MAIN_DOCUMENT,
        "catalog-v001.xml": build_catalog(f"../imports/{name}"),
        f"../imports/{name}": IMPORT_DOCUMENT,
    }
    (tmp_path / "src").mkdir()
    source = write_upload(tmp_path / "src", files)
    expected = ["src/main.owl", "imports/parts.owl"] if is_resolved else ["main.owl"]
    assert [source.get_export_path(document) for document in source.documents] == expected
    assert bool(read(source).warnings) != is_resolved


def test_malformed_file_among_several_raises_read_error():
    with pytest.raises(ReadError, match=r"^main\.owl, line 2"):
        read(build_upload({"main.owl": MAIN_DOCUMENT[:-20], "parts.owl": IMPORT_DOCUMENT}))


def test_edit_file_is_main_and_unused_files_are_reported():
    ontology = read(
        build_upload(
            {"x.owl": build_turtle(":A a owl:Class . :B a owl:Class ."), "x-edit.owl": build_turtle(":A a owl:Class .")}
        )
    )
    assert get_local_names(ontology) == {"A"} and ontology.warnings[0].endswith("left out: x.owl.")


def test_replaced_document_is_parsed_with_its_imports():
    files = build_upload({"main.owl": MAIN_DOCUMENT, "parts.owl": IMPORT_DOCUMENT})
    edited_upload = files.replace_documents([files.main.with_text(MAIN_DOCUMENT + ":Drill a owl:Class .")])
    assert get_local_names(read(edited_upload)) - get_local_names(read(files)) == {"Drill"}


def test_a_renamed_copy_has_the_same_iris(cases):
    path = cases / "relative-iris-no-base.owl"
    assert get_model(read(build_upload({"copy (2).owl": path.read_bytes()}))) == get_model(read(path))
