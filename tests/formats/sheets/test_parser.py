import io
import zipfile
from datetime import date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import structs

from ontosub.formats.sheets import SheetError, parse_sheet
from ontosub.ontology import Edge
from tests.formats.sheets.fixtures import (
    DOG_EDGE,
    GO_1,
    HAND_TOOL,
    LEGACY_HAND_TOOL,
    ONTOLOGY,
    XFO_45,
    ZOO,
    build_workbook,
    get_accepted_edges,
    parse_lines,
    parse_workbook,
)


def build_archive(member_name):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr(member_name, "")
    return buffer.getvalue()


@pytest.mark.parametrize("delimiter", ["\t", ",", ";", "|", ", "])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_delimiter_encoding_and_layout_do_not_change_the_result(delimiter, encoding, newline):
    table = [
        ["Review of subject and parent; May"],
        [],
        ["", "VERDICT ", "Parent", "Subject", "notes"],
        ["", "", "", "", ""],
        ["", " Accepted.", "GO:1\xa0", f"<{ZOO}Bélier>", '"one, two;\nthree"'],
        ["", "NO", ZOO + "Dog", "zoo:rex"],
        ["Total", "1", "", "2"],
        ["Note: exported in May"],
    ]
    sheet = parse_sheet(newline.join(map(delimiter.join, table)).encode(encoding), ONTOLOGY)
    assert [(row.location, row.edge, row.verdict) for row in sheet.rows] == [
        ("Row 5", Edge(ZOO + "Bélier", GO_1), "accepted"),
        ("Row 6", Edge(ZOO + "rex", ZOO + "Dog", "type"), "rejected"),
    ]
    assert sheet.errors == sheet.warnings == []


def test_a_workbook_has_typed_booleans_and_dates():
    rows = [["Title"], [], ["subject", "parent", "verdict", "date"], [":Dog", ":Mammal", True, datetime(2024, 2, 1)]]
    [row] = parse_workbook(build_workbook(Edges=rows)).rows
    assert (row.location, row.edge, row.verdict, row.date) == ("Row 4", DOG_EDGE, "accepted", date(2024, 2, 1))


@pytest.mark.parametrize("line", ["Total,1,", "Total,1 row,1 accepted", "accepted,1,", ",,1", "Mammals,,", "2,2,1"])
def test_totals_and_section_rows_are_skipped(line):
    assert get_accepted_edges(parse_lines("subject,parent,verdict", ":Dog,:Mammal,yes", line)) == [DOG_EDGE]


def test_a_section_heading_that_is_a_verdict_is_an_error():
    sheet = parse_lines("subject,parent", ":Dog,:Mammal", "Rejected:", ":Fish,:Mammal")
    assert sheet.errors[0].startswith('Row 3: "Rejected:"')


@pytest.mark.parametrize(
    ("cell", "expected_iri"),
    [
        (":Bat", ZOO + "Bat"),
        ("Dog", ZOO + "Dog"),
        (":Be\u0301lier", ZOO + "Bélier"),
        ("go:1", GO_1),
        ("GO_1", GO_1),
        ("XFO:45", XFO_45),
        ("EX:hand_tool", HAND_TOOL),
        (LEGACY_HAND_TOOL, HAND_TOOL),
        (":Cod", ZOO + "Cod"),
        (ZOO + "Deleted", ZOO + "Deleted"),
    ],
)
def test_a_term_resolves_to_one_iri(cell, expected_iri):
    assert get_accepted_edges(parse_lines("subject,parent", f"{cell},:Mammal")) == [Edge(expected_iri, ZOO + "Mammal")]


@pytest.mark.parametrize(
    ("line", "expected_message"),
    [
        (":Fish,,yes", "the parent is empty"),
        (",,no,,,wrong", "the subject is empty"),
        (":Fish,GO:9,no", '"GO:9" is not the IRI or CURIE'),
        ("rgg:21,:Mammal,yes", 'the prefix "rgg:" of "rgg:21" is unknown'),
        ("bat,mammal,yes", f'"bat" is a label: write the IRI or CURIE of {ZOO}Chiroptera'),
        ("Bat,:Mammal,yes", f"could be {ZOO}Bat or {ZOO}Chiroptera"),
        (":Fish,Pet,yes", "could be"),
        (":bat,:Mammal,yes", "case-sensitive"),
        (f"{ZOO}FISH,:Mammal,no", "case-sensitive"),
        (":Fish,:Mammal,yes,part of", "is not one of: subclass, type"),
        (":Fish,:Mammal,yes,,:Anmial", 'in column "replaces"'),
        (":Fish,:Mammal,yes,,,,surplus", "more cells"),
        (':Fish,:Mammal,,,,"open\n:Dog,:Mammal,no\n:Bat,:Mammal,no,,,6" long', "includes the next 2 rows"),
        ("parent,subject,verdict", "header differs"),
    ],
)
def test_a_row_that_cannot_be_parsed_is_an_error(line, expected_message):
    sheet = parse_lines("subject,parent,verdict,relation,replaces,comment", ":Dog,:Mammal,yes", "", line)
    [message] = sheet.errors
    assert message.startswith("Row 4: ")
    assert expected_message in message
    assert [row.edge for row in sheet.rows] == [DOG_EDGE]
    with pytest.raises(SheetError, match="Row 4"):
        sheet.select_accepted_rows()


def test_an_unknown_term_in_an_unreviewed_row_blocks_only_accept_all():
    sheet = parse_lines("subject,parent,verdict", ":Dog,:Mammal,yes", ":Typo,:Mammal,")
    assert get_accepted_edges(sheet) == [DOG_EDGE]
    with pytest.raises(SheetError, match="Row 3"):
        sheet.select_accepted_rows(accept_all=True)


def test_replaces_can_list_obsolete_classes():
    [row] = parse_lines("subject\tparent\treplaces", ":Dog\t:Mammal\t:Pet | :Beast, :Animal").rows
    assert row.replaces == (ZOO + "Animal", ZOO + "Beast", ZOO + "Pet")


def test_rejection_with_an_ambiguous_date_conflicts_with_an_acceptance():
    sheet = parse_lines("subject,parent,verdict,date", ":Fish,:Mammal,yes,2024-01-02", ":Fish,:Mammal,no,01/02/2024")
    assert sheet.rows == []
    assert sheet.errors[0].startswith("Row 2, Row 3: ")


@pytest.mark.parametrize(
    "cells",
    [
        ["2024-02-01T09:30:00Z"],
        ["2024/2/1"],
        ["2024年2月1日"],
        ["20240201"],
        ["1.2.2024"],
        ["01-Feb-24"],
        ["February 1, 2024"],
        ["45323"],
        ["01/02/2024", "13/02/2024"],
        ["2/1/24 0:00", "2/13/24"],
    ],
)
def test_unambiguous_dates_are_parsed(cells):
    lines = [f"{subject};:Mammal;{cell}" for subject, cell in zip((":Dog", ":Fish"), cells, strict=False)]
    sheet = parse_lines("subject;parent;date", *lines)
    assert (sheet.rows[0].date, sheet.warnings) == (date(2024, 2, 1), [])


def test_a_two_digit_year_is_not_in_the_future():
    assert parse_lines("subject,parent,date", ":Dog,:Mammal,1/15/99").rows[0].date == date(1999, 1, 15)


@pytest.mark.parametrize(
    ("column", "cell", "encoding", "expected_message"),
    [
        ("date", "1/8/2027", "utf-8", "could be 2027-01-08 or 2027-08-01"),
        ("date", "24-01-15", "utf-8", "could be 2015-01-24 or 2024-01-15"),
        ("date", "2024-02-30", "utf-8", "not a valid date"),
        ("date", "last week", "utf-8", "not a valid date"),
        ("contributor", "Łukasz Dvořák", "cp1250", "encoding is unknown"),
        ("contributor", "Иван", "cp1251", "encoding is unknown"),
        ("contributor", "José", "mac-roman", "encoding is unknown"),
        ("contributor", "?ukasz", "ascii", "garbled"),
        ("contributor", "JosÃ©", "utf-8", "garbled"),
        ("contributor", "2.18E+11", "utf-8", "not a name or an ORCID"),
    ],
)
def test_invalid_date_or_contributor_is_dropped_and_the_verdict_is_kept(column, cell, encoding, expected_message):
    sheet = parse_lines(f"subject;parent;verdict;{column}", f":Dog;:Mammal;accepted;{cell}", encoding=encoding)
    [row] = sheet.select_accepted_rows()
    assert (row.edge, row.contributor, row.date, row.invalid_columns) == (DOG_EDGE, "", None, (column,))
    assert expected_message in sheet.warnings[0]


@pytest.mark.parametrize("name", ["Łukasz Dvořák", "José Núñez", "D’Élia", "山田"])
def test_a_unicode_contributor_is_kept(name):
    assert parse_lines("subject,parent,contributor", f":Dog,:Mammal,{name}").rows[0].contributor == name


@pytest.mark.parametrize(("line", "encoding"), [(":Sřl,:Mammal,yes", "cp1250"), (":Dog,:Mammal,нет", "cp1251")])
def test_a_term_or_verdict_that_depends_on_an_unknown_encoding_is_an_error(line, encoding):
    sheet = parse_lines("subject,parent,verdict", line, encoding=encoding)
    assert sheet.rows == []
    assert "encoding is unknown" in sheet.errors[0]


@pytest.mark.parametrize(
    ("data", "expected_message"),
    [
        (b"", "header row"),
        (b"GO:2\tGO:1\n", "header row"),
        ("subject,parent".encode("utf-16")[:-1], "UTF-16"),
        (b"subject,parent,Parent IRI\n", "two parent columns"),
        (b"PK\x03\x04 cut off", "truncated, corrupt"),
        (b"\xd0\xcf\x11\xe0", "XLS workbook"),
        (build_archive("content.xml"), r"OpenDocument \(ODS\).*Save it as XLSX"),
        (build_archive("Index/Document.iwa"), "Numbers"),
    ],
    ids=range(8),
)
def test_an_unsupported_file_is_refused_with_its_cause(data, expected_message):
    with pytest.raises(SheetError, match=expected_message):
        parse_sheet(data, ONTOLOGY)


line_strategy = st.tuples(
    st.sampled_from([":Dog", ":Fish", ZOO + "Dog", ":Cod"]),
    st.just(":Mammal"),
    st.sampled_from(["accepted", "yes", "rejected", ""]),
    st.sampled_from(["", ":Animal", ":Pet"]),
    st.sampled_from(["", "Ann", "Bob", "?"]),
    st.sampled_from(["", "1/2/2024", "13/2/2024", "2/13/2024", "never"]),
    st.sampled_from(["", "has fur", "ask Ann"]),
).map(",".join)


@given(lines=st.lists(line_strategy, max_size=5), random=st.randoms(use_true_random=False))
def test_the_result_does_not_depend_on_the_order_of_rows_or_the_position_of_the_header(lines, random):
    def parse_without_locations(lines):
        sheet = parse_lines(*lines)
        return [structs.replace(row, location="") for row in sheet.rows], len(sheet.errors), len(sheet.warnings)

    lines = ["subject,parent,verdict,replaces,contributor,date,comment", *lines]
    assert parse_without_locations(random.sample(lines, len(lines))) == parse_without_locations(lines)


@given(cells=st.lists(st.binary(max_size=8) | st.text('GO:12,"\n/-t<>|x', max_size=12).map(str.encode), max_size=5))
def test_no_other_content_turns_a_rejection_into_an_acceptance(cells):
    header = b"subject,parent,verdict,date,contributor,replaces,baseline,other\n:Fish,:Mammal,accepted\n"
    sheet = parse_sheet(header + b",".join([b":Fish,:Mammal,rejected", *cells]), ONTOLOGY)
    with pytest.raises(SheetError, match="Row 3"):
        sheet.select_accepted_rows()
