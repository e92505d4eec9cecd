import codecs
import gzip

import pytest

from tests.formats.parsers.snippets import (
    UNCOMPRESSED_EXTENSIONS,
    build_rdfxml,
    build_upload,
    build_zip,
    get_model,
    read_snippet,
)

ENCODINGS = [("utf-8", codecs.BOM_UTF8), ("utf-16-le", codecs.BOM_UTF16_LE), ("utf-16-be", codecs.BOM_UTF16_BE)]
ENCODINGS += [("utf-32-le", codecs.BOM_UTF32_LE), ("cp1252", b"")]


@pytest.mark.parametrize("extension", UNCOMPRESSED_EXTENSIONS)
def test_model_is_independent_of_encoding_newlines_and_compression(cases, extension):
    text = (cases / "formats" / f"base.{extension}").read_text("utf-8").replace("hammer", "Fäustel – groß")
    expected = get_model(read_snippet(text))
    assert "Fäustel – groß" in [entity.label for entity in expected["entities"]]
    variants = [bom + text.encode(encoding) for encoding, bom in ENCODINGS]
    variants += [text.replace("\n", newline).encode() for newline in ("\r\n", "\r", " \t\n")] + [
        b"\n\n" + text.encode()
    ]
    for data in variants:
        for content in (data, gzip.compress(data), build_zip({"a/b.txt": data})):
            assert get_model(read_snippet(content)) == expected
        document = build_upload({"tools.owl": data}).main
        assert document.with_text(document.text).data == data


@pytest.mark.parametrize(
    ("declared", "actual", "label"),
    [
        ("Shift_JIS", "shift_jis", "のこぎり"),
        ("GB2312", "gb2312", "锯"),
        ("windows-1251", "cp1251", "пила"),
        ("ISO-8859-1", "utf-8", "Säge"),
        ("UTF-16", "utf-8", "Säge"),
        ("no-such-codec", "utf-8", "Säge"),
    ],
)
def test_declared_xml_encoding_applies_unless_content_is_utf8(declared, actual, label):
    text = build_rdfxml(f'<owl:Class rdf:ID="A" rdfs:label="{label}"/>').replace("?>", f' encoding="{declared}"?>')
    ontology = read_snippet(text.encode(actual))
    assert (ontology.entities[0].label, ontology.warnings) == (label, ())


def test_fallback_encoding_gives_a_warning():
    assert "Windows-1252" in read_snippet("[Term]\nid: EX:1\nname: Säge\n".encode("latin-1")).warnings[0]
