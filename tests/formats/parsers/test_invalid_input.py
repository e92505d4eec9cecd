"""Input that is not an ontology, is truncated or exceeds a limit raises a `ReadError` that names the cause."""

import gzip
import json
import random
import zipfile

import pytest

from ontosub.formats import ReadError, read
from ontosub.formats.parsers.files import archives
from tests.formats.parsers.fuzzing import SAMPLES, can_parse, mutate_bytes
from tests.formats.parsers.snippets import (
    EX,
    build_ofn,
    build_omn,
    build_owlxml,
    build_rdfxml,
    build_turtle,
    build_zip,
    get_model,
    read_snippet,
)

NON_ONTOLOGY_FILES = {
    "empty": b" \n",
    "PDF": b"%PDF-1.7\n\xe2\xe3",
    "image": b"\x89PNG\r\n\x1a\n\0\0",
    "HTML": b"<!-- hi -->\n<HTML><body>Sign in</body></HTML>",
    "web page": b"<center><h1>502 Bad Gateway</h1></center>",
    "an HTML": b'<a href="https://example.org/">Found</a>.',
    "root element is 'Error'": b"<Error><Code>AccessDenied</Code></Error>",
    "Git LFS": b"version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\n",
    "byte order mark": "format-version: 1.2".encode("utf-16-le"),
    "binary": bytes(range(256)),
    "spreadsheet": build_zip({"[Content_Types].xml": "<Types/>", "xl/workbook.xml": "<workbook/>"}),
    "no ontology among": build_zip({"README.md": "Hello", "package.json": "{}"}),
    "another archive": gzip.compress(build_zip({"tools.owl": "x"})),
    "root element is 'svg'": b'<?xml version="1.0"?><svg xmlns="http://www.w3.org/2000/svg"/>',
    "JSON, but not": b'{"message": "Not Found"}',
    "not valid OBO Graphs": b'{"graphs": [{"nodes": [{"id": 7}]}]}',
    "unpaired surrogate": rb'{"graphs": [{"nodes": [{"id": "EX:1", "type": "CLASS", "lbl": "\ud800"}]}]}',
    "starts with 'term,parent'": b"term,parent\nsaw,tool\n",
    "starts with '404: Not Found'": b"404: Not Found",
    "no classes": build_turtle(':saw rdfs:label "saw" .'),
}


@pytest.mark.parametrize("cause", NON_ONTOLOGY_FILES)
def test_non_ontology_file_error_names_the_file_type(cause):
    with pytest.raises(ReadError, match=f"^tools.owl.*{cause}"):
        read_snippet(NON_ONTOLOGY_FILES[cause])


def test_unreadable_path_raises_read_error(tmp_path):
    for path in (tmp_path, tmp_path / "absent.owl"):
        with pytest.raises(ReadError, match="cannot be opened"):
            read(path)


INVALID_ON_LINE_3 = [
    build_turtle(":A a owl:Class .\n:B a owl:Class :C .\n:D a owl:Class ."),
    build_rdfxml("<owl:Class rdf:ID='A'/>\n<owl:Class rdf:ID='B'></owl:Thing>"),
    build_rdfxml("\n<undeclared:Class rdf:ID='A'/>\n"),
    build_owlxml("\n<SubClassOf><Class IRI='#A'/></SubClassOf>"),
    build_ofn("SubClassOf(:A :B)\nSubClassOf(:A)"),
    build_ofn("SubClassOf(:A :B)\nSubClassOf(:A unknown:B)"),
    build_omn("Class: A\nSubClassOf: B and , C\nClass: B"),
    "[Term]\nid: EX:1\nis_a EX\nname: saw\n",
    "[Term]\nid: EX:1\n<<<<<<< HEAD\nname: saw\n",
    "[Term]\nid: EX:1\n[Term]\nname: saw\n",
    '{\n"graphs": [\n,]}',
]


@pytest.mark.parametrize("text", INVALID_ON_LINE_3, ids=range(len(INVALID_ON_LINE_3)))
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_syntax_error_reports_line_number(text, newline):
    with pytest.raises(ReadError, match="line 3: "):
        read_snippet(text.replace("\n", newline))


@pytest.mark.parametrize("extension", ["rdfxml.owl", "owx", "ofn", "jsonld", "obographs.json", "owl.gz", "zip"])
def test_format_with_end_marker_rejects_every_truncation(cases, extension):
    content = (cases / "formats" / f"base.{extension}").read_bytes()
    end = len(content if extension in ("owl.gz", "zip") else content.partition(b"<!-- Generated")[0].rstrip())
    assert not [size for size in [*range(0, end, 23), end - 1] if can_parse(content[:size])]


@pytest.mark.parametrize("extension", ["ttl", "nt"])
def test_truncated_triple_is_rejected(cases, extension):
    content = (cases / "formats" / f"base.{extension}").read_bytes()
    last_lines = [
        content[:size].rstrip().splitlines()[-1] for size in range(1, len(content), 11) if can_parse(content[:size])
    ]
    assert all(line.endswith(b".") or line.startswith(b"#") for line in last_lines)
    assert not can_parse(content[: content.rindex(b"EX_0000011>")])


def test_obo_truncated_inside_a_line_is_reported(cases):
    content = (cases / "formats" / "base.obo").read_bytes()
    for size in range(content.index(b" ! ") + 3, len(content)):
        if not (content[:size].endswith(b"\n") or content[size:].lstrip(b" ").startswith(b"\n")):
            assert not can_parse(content[:size]) or "cut off" in str(read_snippet(content[:size]).warnings), content[
                :size
            ][-40:]


@pytest.mark.parametrize("name", ["symp.obo", "symp-edit.owl"])
def test_randomly_truncated_release_is_reported(data, name):
    content = (data / "formats" / name).read_bytes()
    for size in random.Random(0).sample(range(5000, 100_000), 15):
        assert not can_parse(content[:size].rstrip()) or "cut off" in str(
            read_snippet(content[:size].rstrip()).warnings
        )


def test_obo_truncated_at_a_newline_gets_a_warning(data):
    content = (data / "formats" / "symp.obo").read_bytes()
    assert "may be cut off" in read_snippet(content[: content.index(b"[Term]", 50_000)]).warnings[0]


@pytest.mark.parametrize("last_bytes", [b"EX_00", b'label "cutt', b"SubClassOf: ", b"SubCl", b'"hacksaw"\n    '])
def test_manchester_truncated_inside_a_frame_is_reported(cases, last_bytes):
    content = (cases / "formats" / "base.omn").read_bytes()
    try:
        message = str(read_snippet(content[: content.index(last_bytes, 1000) + len(last_bytes)]).warnings)
    except ReadError as error:
        message = str(error)
    assert "cut off" in message


@pytest.mark.parametrize(
    "name", ["formats/base.obo", "formats/base.omn", "formats/base.ttl", "obo-dangling-parent.obo"]
)
def test_complete_file_needs_no_final_newline(cases, name):
    ontology = read_snippet((cases / name).read_bytes().rstrip())
    assert get_model(ontology) == get_model(read(cases / name)) and not ontology.warnings


def build_labelled_documents(entity, doctype):
    annotation = f'<AnnotationProperty abbreviatedIRI="rdfs:label"/><IRI>#A</IRI><Literal>{entity}</Literal>'
    return [
        build_rdfxml(f'<owl:Class rdf:ID="A"><rdfs:label>{entity}</rdfs:label></owl:Class>', doctype),
        build_owlxml(
            f'<Declaration><Class IRI="#A"/></Declaration><AnnotationAssertion>{annotation}</AnnotationAssertion>',
            doctype,
        ),
    ]


def test_xml_entity_expansion_is_limited():
    declarations = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    documents = build_labelled_documents("&e10;", f'<!DOCTYPE x [<!ENTITY e0 "ha">{declarations}]>')
    documents += build_labelled_documents("&big;" * 50_000, f'<!DOCTYPE x [<!ENTITY big "{"a" * 50_000}">]>')
    for text in documents:
        with pytest.raises(ReadError, match="entities expand"):
            read_snippet(text)


def test_external_xml_entities_are_not_resolved(tmp_path):
    (tmp_path / "private.txt").write_text("private")
    (tmp_path / "private.dtd").write_text('<!ENTITY e "private">')
    text, dtd = (tmp_path / "private.txt").as_uri(), (tmp_path / "private.dtd").as_uri()
    for doctype in (f'[<!ENTITY e SYSTEM "{text}">]', f'SYSTEM "{dtd}"', f'[<!ENTITY % p SYSTEM "{dtd}"> %p;]'):
        for document in build_labelled_documents("&e;", f"<!DOCTYPE x {doctype}>"):
            with pytest.raises(ReadError, match="never read"):
                read_snippet(document)


def build_nested_documents(depth):
    def nest_text(opening, middle, closing):
        return opening * depth + middle + closing * depth

    in_rdfxml = nest_text("<owl:Class><owl:complementOf>", "<owl:Class rdf:ID='B'/>", "</owl:complementOf></owl:Class>")
    in_owlxml = nest_text("<ObjectComplementOf>", "<Class IRI='#B'/>", "</ObjectComplementOf>")
    in_json = nest_text('{"owl:complementOf": ', f'{{"@id": "{EX}B"}}', "}")
    context = '{"owl": "http://www.w3.org/2002/07/owl#", "rdfs": "http://www.w3.org/2000/01/rdf-schema#"}'
    return [
        build_ofn(f"SubClassOf(:A {nest_text('ObjectComplementOf(', ':B', ')')})"),
        build_omn(f"Class: A SubClassOf: {nest_text('not ', 'B', '')}"),
        build_turtle(f":A rdfs:subClassOf {nest_text('[ owl:complementOf ', ':B', ']')} ."),
        build_rdfxml(f"<owl:Class rdf:ID='A'><rdfs:subClassOf>{in_rdfxml}</rdfs:subClassOf></owl:Class>"),
        build_owlxml(f"<SubClassOf><Class IRI='#A'/>{in_owlxml}</SubClassOf>"),
        f'{{"@context": {context}, "@id": "{EX}A", "rdfs:subClassOf": {in_json}}}',
    ]


def test_deep_expression_is_equal_in_every_syntax():
    assert len({read_snippet(text).axioms for text in build_nested_documents(90)}) == 1


@pytest.mark.parametrize("depth", [150, 50_000])
def test_nesting_depth_is_limited(depth):
    other_documents = [
        build_omn(f"Class: A SubClassOf: {'(' * depth}B{')' * depth}"),
        json.dumps({"@context": {f"t{n}": f"t{n + 1}:x" for n in range(depth)}, "@id": EX}),
        build_omn(f"Class: A {'Annotations: ' * depth}"),
        build_turtle(":A rdfs:subClassOf _:b . _:b owl:complementOf _:b ."),
        build_turtle(f":A :says {'<<( :A :says ' * depth} :B {')>> ' * depth} ."),
    ]
    for text in build_nested_documents(depth) + other_documents:
        with pytest.raises(ReadError, match="nesting"):
            read_snippet(text)


def test_shared_blank_node_expansion_is_limited():
    exponential_triples = "".join(f"_:b{n} owl:unionOf (_:b{n + 1} [owl:complementOf _:b{n + 1}]) ." for n in range(40))
    with pytest.raises(ReadError, match="expand past"):
        read_snippet(build_turtle(f":A rdfs:subClassOf _:b0 . {exponential_triples} _:b40 owl:complementOf :B ."))


def test_compression_ratio_is_limited(monkeypatch):
    monkeypatch.setattr(archives, "_MIN_SIZE_BUDGET", 2**20)
    zeros = bytes(2**23)
    for archive in (gzip.compress(zeros), build_zip({"a.owl": zeros}), build_zip({"a.owl.gz": gzip.compress(zeros)})):
        with pytest.raises(ReadError, match="unpacks to more"):
            read_snippet(archive)
    with pytest.raises(ReadError, match="compression method"):
        read_snippet(build_zip({"a.owl": "x"}, zipfile.ZIP_BZIP2))


def test_upload_size_and_file_count_are_limited(monkeypatch, cases):
    monkeypatch.setattr(archives, "MAX_FILES", 2)
    with pytest.raises(ReadError, match="limit of 2 files"):
        read(cases / "formats" / "base.zip")
    monkeypatch.setattr(archives, "MAX_BYTES", 2000)
    for name, cause in (("base.ttl", "larger than"), ("base.owl.gz", "unpacks to more")):
        with pytest.raises(ReadError, match=cause):
            read(cases / "formats" / name)


@pytest.mark.parametrize("name", ["../tools.owl", "a/../../tools.owl", "/tools.owl", "C:\\tools.owl", "..\\tools.owl"])
def test_zip_path_traversal_is_rejected(name):
    with pytest.raises(ReadError, match="leads outside"):
        read_snippet(build_zip({name: build_turtle(":A a owl:Class .")}))


def test_mutated_input_parses_or_raises_read_error():
    rng = random.Random(0)
    outcomes = [can_parse(mutate_bytes(sample, rng)) for sample in SAMPLES for _ in range(40)]
    assert 0.1 < sum(outcomes) / len(outcomes) < 0.9


@pytest.mark.parametrize(
    "text",
    [
        '{"graphs": [{"nodes": [\n{"id": "EX:1"},\n{"id": 7},\n{"id": "EX:3"}]}]}',
        '{"graphs": [{"nodes": [],\n"edges": [\n{"sub": "EX:1"}\n]}]}',
        '{"@context": {}, "@graph": [\n{"@id": "urn:a"},\n{"@id": 7},\n{"@id": "urn:c"}]}',
        '[\n{"@id": "urn:a"},\n{"@id": 7}\n]',
        '{\n"@id": "urn:a",\n"@context": "https://example.org/context"}',
    ],
)
def test_json_schema_error_reports_line_number(text):
    with pytest.raises(ReadError, match=r"^tools\.owl, line 3: "):
        read_snippet(text)
