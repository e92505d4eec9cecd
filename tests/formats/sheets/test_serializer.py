import csv
import io
import tempfile
from datetime import date

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import structs
from openpyxl.styles import PatternFill

from ontosub.formats.sheets import SheetError, SheetRow, contains_review, format_comment, parse_sheet, serialize_sheet
from ontosub.ontology import Edge, Entity, Ontology
from ontosub.suggestion import TIER_PRECISION, Suggestion
from tests.formats.sheets.fixtures import DOG_EDGE, FISH_EDGE, ONTOLOGY, ZOO, get_accepted_edges, save_workbook

FORMATS = "tsv", "csv", "xlsx"
RELEASED_COLUMNS = (
    "subject parent score subject_label parent_label relation reasons makes_redundant"
    " verdict replaces contributor date comment"
)
SUGGESTIONS = [Suggestion(DOG_EDGE, 1.0, ("It has fur.",), redundant=(ZOO + "Animal",)), Suggestion(FISH_EDGE, 0.0)]
DISCUSSION = "\n".join([format_comment("Ann", date(2027, 1, 8), "It has fur."), format_comment("Bob", None, "Agreed.")])
PREFILLED_ROW = SheetRow(
    DOG_EDGE, "accepted", (ZOO + "Pet", ZOO + "Animal"), "Łukasz Dvořák", date(2027, 1, 8), discussion=DISCUSSION
)
special_text = st.lists(st.sampled_from([*"=+-@'\",;|\t\n\r\0 aé锤", "<r>", "</r>"]), max_size=8).map("".join)


def build_ontology(text):
    return Ontology((Entity(ZOO + "Dog", "class", text, definition=text), Entity(ZOO + "Mammal", "class", "mammal")))


def read_records(data):
    return list(csv.DictReader(io.StringIO(data.decode(), newline=""), delimiter="\t"))


def download_records():
    return read_records(serialize_sheet("tsv", ONTOLOGY, SUGGESTIONS, [PREFILLED_ROW], track_changes=True))


def parse_records(records, encoding="utf-8"):
    writer = csv.DictWriter(buffer := io.StringIO(), records[0], delimiter=";")
    writer.writeheader()
    writer.writerows(records)
    return parse_sheet(buffer.getvalue().encode(encoding, "replace"), ONTOLOGY)


def test_a_row_has_the_released_columns_followed_by_parents_and_definitions():
    record, _ = read_records(serialize_sheet("tsv", ONTOLOGY, SUGGESTIONS))
    assert " ".join(list(record)[:13]) == RELEASED_COLUMNS
    assert (record["verdict"], record["current_parents"]) == ("", "animal | pet")
    assert (record["subject_definition"], record["parent_definition"]) == ("Any dog.", "Any mammal.")
    assert "subject_definition" not in serialize_sheet("tsv", ONTOLOGY, SUGGESTIONS, include_context=False).decode()


@pytest.mark.parametrize("sheet_format", FORMATS)
def test_an_unreviewed_sheet_accepts_nothing(sheet_format):
    data = serialize_sheet(sheet_format, ONTOLOGY, SUGGESTIONS)
    sheet = parse_sheet(data, ONTOLOGY)
    assert (get_accepted_edges(sheet), sheet.warnings, contains_review(data)) == ([], [], False)
    assert sheet.select_accepted_rows(accept_all=True) == [
        SheetRow(DOG_EDGE, location="Row 2"),
        SheetRow(FISH_EDGE, location="Row 3"),
    ]


@given(text=special_text)
def test_a_csv_reader_finds_each_edge_on_one_line_and_no_formula(text):
    score = np.nextafter(np.float32(0.3), np.float32(1))
    data = serialize_sheet("tsv", build_ontology(text), [Suggestion(DOG_EDGE, float(score), (text,))])
    [record] = read_records(data)
    assert (Edge(record["subject"], record["parent"]), np.float32(record["score"])) == (DOG_EDGE, score)
    assert len(data.decode().splitlines()) == 2
    assert not any(cell.lstrip().startswith(("=", "+", "-", "@")) for cell in record.values())


@pytest.mark.parametrize("label", ["=1+1", "<r><t>markup</t></r>", "<r><</r>"])
def test_a_workbook_stores_labels_as_text_and_scores_as_numbers(label):
    data = serialize_sheet("xlsx", build_ontology(label), [Suggestion(DOG_EDGE, 0.5)])
    _, _, score_cell, label_cell, *_ = openpyxl.load_workbook(io.BytesIO(data)).active[2]
    assert (score_cell.value, label_cell.value.strip(), label_cell.data_type) == (0.5, label, "s")


def test_a_workbook_needs_no_temporary_directory(monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "missing"))
    assert len(parse_sheet(serialize_sheet("xlsx", ONTOLOGY, SUGGESTIONS), ONTOLOGY).rows) == 2


@pytest.mark.parametrize("sheet_format", FORMATS)
@given(label=special_text, comment=st.text("=+-@'\",;\naé", max_size=8).map(str.strip), day=st.dates(date(1990, 1, 1)))
def test_a_round_trip_preserves_reviews_and_changes_no_cell(sheet_format, label, comment, day):
    rows = [
        SheetRow(DOG_EDGE, "accepted", (ZOO + "Animal", ZOO + "Pet"), "=Me", day, comment, DISCUSSION),
        SheetRow(FISH_EDGE, "rejected"),
    ]
    data = serialize_sheet(sheet_format, build_ontology(label), SUGGESTIONS[:1], rows, track_changes=True)
    sheet = parse_sheet(data, ONTOLOGY)
    assert [structs.replace(row, location="", prefilled=None) for row in sheet.rows] == rows
    assert ([row.changed_columns for row in sheet.rows], sheet.warnings) == ([(), ()], [])


@pytest.mark.parametrize("date_cell", ["1/8/2027", "08/01/2027", "08.01.27", "46395"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "cp1250", "mac-roman"])
def test_reformatting_by_a_spreadsheet_is_not_a_change(date_cell, encoding):
    records = download_records()
    records[0]["date"] = date_cell
    sheet = parse_records(records[::-1], encoding)
    row = sheet.rows[0]
    assert (row.changed_columns, row.contributor, row.date) == ((), "Łukasz Dvořák", date(2027, 1, 8))
    assert sheet.warnings == []


@pytest.mark.parametrize(
    ("column", "cell"),
    [
        ("verdict", "no"),
        ("verdict", ""),
        ("replaces", ""),
        ("contributor", "Bob"),
        ("date", "2027-01-09"),
        ("comment", "Why"),
    ],
)
def test_only_the_edited_cell_is_changed(column, cell):
    record = download_records()[0] | {column: cell}
    [row] = parse_records([record]).rows
    assert (row.changed_columns, row.prefilled.verdict) == ((column,), "accepted")


def test_a_prefilled_date_decides_the_field_order_of_new_dates():
    dog, fish = download_records()
    rows = parse_records([dog | {"date": "1/8/2027"}, fish | {"verdict": "no", "date": "1/9/2027"}]).rows
    assert (rows[1].date, rows[1].prefilled, rows[1].changed_columns) == (date(2027, 1, 9), None, ("verdict", "date"))


def test_edited_parent_is_a_new_verdict_without_the_prefilled_provenance():
    [row] = parse_records([download_records()[0] | {"parent": "GO:1"}]).rows
    assert row.changed_columns == ("verdict", "replaces")


def test_baselines_survive_a_sort_that_omits_their_column():
    dog, fish = download_records()
    dog["baseline"], fish["baseline"] = fish["baseline"], dog["baseline"]
    assert [row.changed_columns for row in parse_records([fish, dog]).rows] == [(), ()]


@pytest.mark.parametrize(
    ("column", "expected_message"), [("discussion", 'write in "comment"'), ("baseline", "corrupt")]
)
def test_an_edit_to_a_read_only_column_is_a_warning(column, expected_message):
    record = download_records()[0]
    record[column] = "I disagree " + record[column]
    sheet = parse_records([record])
    assert get_accepted_edges(sheet) == [DOG_EDGE]
    assert any(expected_message in warning for warning in sheet.warnings)


@pytest.mark.parametrize("coordinate", ["H2", "I2", "J2", "K3", "L3", "M3", "Z2"])
def test_a_cell_filled_in_by_a_reviewer_is_a_review(coordinate):
    workbook = openpyxl.load_workbook(io.BytesIO(serialize_sheet("xlsx", ONTOLOGY, SUGGESTIONS)))
    workbook.active[coordinate] = "no"
    assert contains_review(save_workbook(workbook))


@pytest.mark.parametrize("column", ["verdict", "replaces", "contributor", "date", "comment", "other"])
def test_one_edited_cell_of_a_text_file_is_a_review(column):
    records = read_records(serialize_sheet("tsv", ONTOLOGY, SUGGESTIONS))
    rows = [record | {"other": ""} for record in records]
    rows[1][column] = "two days of work"
    lines = ["\t".join(rows[0]), *("\t".join(row.values()) for row in rows), ""]
    assert contains_review("\n".join(lines).encode())


def test_colours_and_hand_written_edges_are_a_review_and_an_ontology_is_no_sheet():
    workbook = openpyxl.load_workbook(io.BytesIO(serialize_sheet("xlsx", ONTOLOGY, SUGGESTIONS)))
    workbook.active["A2"].fill = PatternFill("solid", "00FF00")
    assert contains_review(save_workbook(workbook))
    assert contains_review(b"subject,parent\n:Dog,:Mammal\n")
    assert not contains_review(b"")
    with pytest.raises(SheetError, match="header row"):
        contains_review(b"@prefix : <http://example.org/> .\n:a a :b , :c .\n")


def test_tier_and_its_precision_are_written_only_for_calibrated_rows():
    suggestions = [Suggestion(DOG_EDGE, 0.9, tier="likely"), Suggestion(FISH_EDGE, 0.9)]
    records = read_records(serialize_sheet("tsv", ONTOLOGY, suggestions))
    expected = [("likely", str(TIER_PRECISION["likely"])), ("", "")]
    assert [(record["tier"], record["tier_precision"]) for record in records] == expected
