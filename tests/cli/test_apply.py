import gzip
import os
import stat
import sys
import zipfile
from pathlib import Path

import pytest

from ontosub import read
from ontosub.formats.sheets import parse_sheet
from tests.export.zoo import ZOO, create_edge, format_sheet, get_parent_names, read_edges

APPLY = "apply zoo.ttl review.tsv"


def read_added_edges(name):
    return read_edges(Path(name).read_bytes()) - read_edges(ZOO.encode())


@pytest.mark.parametrize("name", ["new.ttl", "new.owl", "new", "new.ttl.gz", "new.zip", "build/new.ttl"])
def test_only_accepted_rows_are_added_and_only_once(run_command, name):
    assert "1 to add, 0 skipped" in run_command(f"{APPLY} --out {name}")
    assert read_added_edges(name) == {create_edge("Dog", "Pet")}
    assert (zipfile.is_zipfile(name), Path(name).read_bytes()[:2] == b"\x1f\x8b") == (".zip" in name, ".gz" in name)
    assert "0 to add, 1 skipped" in run_command(f"apply {name} review.tsv --out again.ttl")
    assert read("again.ttl") == read(name)


def test_accept_all_adds_unreviewed_rows_but_not_rejected_rows(run_command):
    run_command(f"{APPLY} --out new.ttl --accept-all")
    assert read_added_edges("new.ttl") == {create_edge("Dog", "Pet"), create_edge("Cat", "Pet")}


def test_sheet_without_verdict_column_is_applied_whole(run_command):
    Path("edges.tsv").write_text(format_sheet(":Dog :Pet", ":Cat :Pet", header="subject parent"))
    run_command("apply zoo.ttl edges.tsv --out new.ttl")
    assert read_added_edges("new.ttl") == {create_edge("Dog", "Pet"), create_edge("Cat", "Pet")}


def test_invalid_row_prevents_any_output(run_refused_command):
    Path("edges.tsv").write_text(format_sheet(":Dog :Pet", "nowhere:Cat :Pet"))
    assert "Row 3" in run_refused_command("apply zoo.ttl edges.tsv --out new.ttl")


def test_conflicting_verdicts_under_merged_id_are_refused(run_refused_command):
    Path("tools.obo").write_text("[Term]\nid: GO:1\nalt_id: GO:9\n\n[Term]\nid: GO:2\n")
    Path("edges.tsv").write_text(format_sheet("GO:2 GO:9 yes", "GO:2 GO:1 no", header="subject parent verdict"))
    assert "Row 2" in run_refused_command("apply tools.obo edges.tsv --out new.obo")


def test_accepted_verdict_follows_a_chain_of_replacements(run_command):
    obsolete = "[Term]\nid: GO:{}\nname: old\nis_obsolete: true\nreplaced_by: GO:{}\n\n"
    Path("tools.obo").write_text(
        obsolete.format(9, 8) + obsolete.format(8, 1) + "[Term]\nid: GO:1\nname: tool\n\n[Term]\nid: GO:2\n"
    )
    Path("edges.tsv").write_text(format_sheet("GO:2 GO:9 yes", header="subject parent verdict"))
    run_command("apply tools.obo edges.tsv --out new.obo")
    assert Path("new.obo").read_text().endswith("id: GO:2\nis_a: GO:1 ! tool\n")


def test_clash_is_written_only_with_no_refuse_clashes(run_command, run_refused_command):
    Path("edges.tsv").write_text(format_sheet(":Dog :Plant"))
    for option in "", "--refuse-clashes":
        error_output = run_refused_command(f"apply zoo.ttl edges.tsv --out new.ttl {option}")
        assert '"dog" under "plant"' in error_output and "--no-refuse-clashes" in error_output
    assert "unsatisfiable" in run_command("apply zoo.ttl edges.tsv --out new.ttl --no-refuse-clashes")
    assert get_parent_names(Path("new.ttl").read_bytes(), "Dog") == {"Animal", "Plant"}


def test_compressed_input_can_be_written_uncompressed(run_command):
    Path("zoo.ttl.gz").write_bytes(gzip.compress(ZOO.encode()))
    run_command("apply zoo.ttl.gz review.tsv --out new.ttl")
    assert Path("new.ttl").read_bytes().startswith(b"@prefix")


@pytest.mark.parametrize(
    ("arguments", "expected_start"),
    [
        ("x.diff", "--- a/tools.obo"),
        ("x.kgcl", "create edge"),
        ("x.robot.tsv", "subject\tparent\tcontributor"),
        ("x.tsv --to robot", "subject\tparent\tcontributor"),
        ("x.obo", "[Term]"),
    ],
)
def test_extension_or_option_selects_format_and_output_can_be_regenerated(run_command, arguments, expected_start):
    Path("tools.obo").write_text("[Term]\nid: GO:1\nname: tool\n\n[Term]\nid: GO:2\nname: saw\n")
    Path("edges.tsv").write_text(format_sheet("GO:2 GO:1"))
    for _ in range(2):
        run_command(f"apply tools.obo edges.tsv --out {arguments}")
    assert Path(arguments.split()[0]).read_text().startswith(expected_start)


def test_converted_sheet_keeps_every_verdict(run_command):
    run_command(f"{APPLY} --out x.xlsx")
    converted_sheet, original_sheet = (
        parse_sheet(Path(name).read_bytes(), read("zoo.ttl")) for name in ("x.xlsx", "review.tsv")
    )
    assert [(row.edge, row.verdict) for row in converted_sheet.rows] == [
        (row.edge, row.verdict) for row in original_sheet.rows
    ]


def test_default_provenance_is_written(run_command):
    run_command(f"{APPLY} --out new.ttl --contributor 0000-0002-1825-0097 --date 2024-02-01")
    assert all(text in Path("new.ttl").read_text() for text in ("https://orcid.org/0000-0002-1825-0097", "2024-02-01"))


@pytest.mark.parametrize(
    ("arguments", "expected_text"),
    [
        ("new.obo", "does not convert"),
        ("new.ofn.gz", "does not convert"),
        ("new.obo --to ontology", "does not convert"),
        ("new.ttl --to kgcl", "not a .ttl file"),
        ("new.diff.gz", "not a .gz file"),
        ("other.tsv", "verdicts"),
        ("other.tsv --to ontology", "verdicts"),
        ("ontology.tsv", "overwrite an ontology"),
        ("zoo.ttl/new.ttl", "no directory"),
        ("new.ttl --to pdf", "Choose from"),
    ],
)
def test_unsafe_output_is_refused(run_refused_command, arguments, expected_text):
    Path("other.tsv").write_bytes(Path("review.tsv").read_bytes())
    Path("ontology.tsv").write_text(ZOO)
    assert expected_text in run_refused_command(f"{APPLY} --out {arguments}")


@pytest.mark.parametrize("create_link", [None, os.link, os.symlink])
@pytest.mark.parametrize("name", ["zoo.ttl", "review.tsv"])
def test_input_is_never_overwritten(run_refused_command, name, create_link):
    if create_link:
        try:
            create_link(name, name := "link.ttl")
        except OSError:
            pytest.skip("links are not allowed here")
    assert "would overwrite the input" in run_refused_command(f"{APPLY} --out {name}")


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX modes")
@pytest.mark.parametrize("name", ["new.ttl", "new.diff", "new.xlsx"])
def test_private_input_gives_private_output(run_command, name):
    Path("zoo.ttl").chmod(0o600)
    run_command(f"{APPLY} --out {name}")
    assert stat.S_IMODE(Path(name).stat().st_mode) == 0o600


def test_full_disk_keeps_existing_file(run_refused_command, monkeypatch):
    def raise_disk_full(descriptor):
        raise OSError(28, "No space left on device")

    Path("new.ttl").write_text("earlier")
    monkeypatch.setattr(os, "fsync", raise_disk_full)
    assert "No space left" in run_refused_command(f"{APPLY} --out new.ttl")


def test_changed_module_needs_directory_or_zip(run_command, run_refused_command):
    Path("src/changed").mkdir(parents=True)
    Path("src/main.ofn").write_text("Ontology(<urn:main> Import(<urn:zoo>))")
    Path("src/catalog-v001.xml").write_text('<catalog><uri name="urn:zoo" uri="../zoo.ttl"/></catalog>')
    command = "apply src/main.ofn review.tsv --out"
    assert "belong in zoo.ttl" in run_refused_command(f"{command} new.ofn")
    for arguments in ".", "zoo.ttl --to kgcl":
        assert "would overwrite the input" in run_refused_command(f"{command} {arguments}")
    run_command(f"{command} src/changed")
    assert read_added_edges("src/changed/zoo.ttl") == {create_edge("Dog", "Pet")}
    run_command(f"{command} new.zip")
    with zipfile.ZipFile("new.zip") as archive:
        assert archive.namelist() == ["zoo.ttl"]
