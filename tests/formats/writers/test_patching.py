import gzip
import io
import zipfile

import pytest

from ontosub import export
from ontosub.export import Change
from ontosub.formats import Upload, writing
from ontosub.formats.writers import ExportError
from ontosub.formats.writers.syntaxes import SYNTAX_WRITERS, SyntaxWriter
from ontosub.ontology import AddAxiom, Construct, Edge, RemoveAxiom
from tests.formats.writers.tool_ontology import (
    CUTTING_TOOL,
    DIRECTORY,
    FAULTS_DIRECTORY,
    HAND_TOOL,
    PART,
    SAW,
    VARIANTS,
    apply_changes,
    get_changed_lines,
    parse_edges,
    patch_content,
    read_base_text,
)


def test_documented_names_are_importable_from_the_package():
    assert (writing.Change, writing.patch) == (export.Change, export.patch)


def test_patch_that_parses_as_other_changes_is_refused(monkeypatch):
    class FaultyWriter(SyntaxWriter):
        def write_edits(self):
            self.buffer.insert_text(self.buffer.text.index("name: saw"), "is_a: EX:0000008\nis_a: EX:0000009\n")

    monkeypatch.setitem(SYNTAX_WRITERS, "obo", FaultyWriter)
    with pytest.raises(ExportError, match="exactly these changes"):
        apply_changes(read_base_text("obo"), Edge(SAW, CUTTING_TOOL))


def test_unencodable_contributor_is_escaped_if_the_syntax_has_escapes():
    change = Change(Edge(SAW, CUTTING_TOOL), contributor="李")
    for syntax, escape in [("rdfxml", b"&#26446;"), ("turtle", rb"\u674E"), ("jsonld", rb"\u674e")]:
        assert escape in patch_content(VARIANTS["Latin-1"](read_base_text(syntax)), change)
    with pytest.raises(ExportError, match='has no "李"'):
        patch_content(VARIANTS["Latin-1"](read_base_text("functional")), change)


def test_gzip_upload_gives_a_gzip_download():
    name, data = apply_changes(Upload.from_path(DIRECTORY / "base.owl.gz"), Edge(SAW, CUTTING_TOOL)).download
    assert name == "base.owl.gz"
    assert Edge(SAW, CUTTING_TOOL) in parse_edges(gzip.decompress(data))


def test_zip_download_has_only_the_changed_files_and_no_timestamps():
    _, data = apply_changes(Upload.from_path(DIRECTORY / "base.zip"), Edge(SAW, CUTTING_TOOL)).download
    [entry] = zipfile.ZipFile(io.BytesIO(data)).infolist()
    assert (entry.filename, entry.date_time[0]) == ("tools/tools.owl", 1980)


def test_unwritable_addition_fails_with_its_removal_and_does_not_block_others():
    text = read_base_text("turtle") + "<urn:x> a owl:NamedIndividual, <http://www.w3.org/2003/11/swrl#Variable> .\n"
    addition = AddAxiom(Edge("urn:x", PART, "type").to_axiom())
    removal = RemoveAxiom(Edge(SAW, HAND_TOOL).to_axiom(), addition.axiom)
    result = apply_changes(text, addition, removal, Edge(SAW, CUTTING_TOOL))
    assert [failure.change for failure in result.failures] == [addition, removal]
    assert result.download[1].decode() == patch_content(text, Edge(SAW, CUTTING_TOOL))


def test_other_axiom_kinds_fail_with_a_cause():
    addition = AddAxiom(Construct("DisjointClasses", (SAW, PART)))
    result = apply_changes(read_base_text("functional"), addition)
    assert result.failures == [(addition, "only is-a axioms between named terms can be written")]
    assert result.files == {}


def test_edge_to_an_obsolete_class_is_replaced():
    upload, lab = Upload.from_path(FAULTS_DIRECTORY / "obsolete-parent" / "lab.ofn"), "https://example.org/lab#"
    assert get_changed_lines(upload, Change(Edge(lab + "Autoclave", lab + "Device"), (lab + "Instrument",))) == [
        "-SubClassOf(:Autoclave :Instrument)",
        "+SubClassOf(:Autoclave :Device)",
    ]
