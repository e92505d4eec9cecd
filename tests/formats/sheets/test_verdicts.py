import pytest
from openpyxl.cell.rich_text import CellRichText, InlineFont, TextBlock
from openpyxl.comments import Comment
from openpyxl.styles import Font, PatternFill

from ontosub.formats.sheets import SheetError
from tests.formats.sheets.fixtures import (
    DOG_EDGE,
    FISH_EDGE,
    ONTOLOGY,
    build_workbook,
    get_accepted_edges,
    get_verdicts,
    parse_lines,
    parse_workbook,
)

HEADINGS = [
    *("status", "review", "reviewed", "keep", "correct", "ok?", "OK", "valid", "accept/reject", "Accept (y/n)"),
    *("reject", "rejected", "result", "approval", "apply", "include", "action", "veredict", "Urteil", "判定", ""),
]
PLAIN_ROWS = [["subject", "parent"], [":Dog", ":Mammal"], [":Fish", ":Mammal"]]
REVIEWED_ROWS = [["subject", "parent", "verdict"], [":Dog", ":Mammal", "accepted"], [":Fish", ":Mammal", "rejected"]]


def parse_column(heading, dog_cell, fish_cell):
    return parse_lines(f"subject\tparent\t{heading}", f":Dog\t:Mammal\t{dog_cell}", f":Fish\t:Mammal\t{fish_cell}")


@pytest.mark.parametrize("heading", HEADINGS)
@pytest.mark.parametrize("cells", [("accepted", "rejected"), ("Accepté", "ABGELEHNT")])
def test_explicit_verdicts_are_used_under_any_heading(heading, cells):
    assert get_verdicts(parse_column(heading, *cells)) == {DOG_EDGE: "accepted", FISH_EDGE: "rejected"}


@pytest.mark.parametrize("heading", ["Decision", "verdict (accepted/rejected)", "My verdict", "Accept (y/n)", "keep?"])
@pytest.mark.parametrize(
    "cells", [("yes", "No"), ("1", "0"), ("✔️", "❌"), ("WAHR", "FALSCH"), ("sí", ""), ("да", "нет")]
)
def test_booleans_are_used_under_a_positive_heading(heading, cells):
    assert get_accepted_edges(parse_column(heading, *cells)) == [DOG_EDGE]


@pytest.mark.parametrize(
    "heading", ["reject", "wrong?", "not accepted", "reviewed", "status", "Alice", "notes", "comment", "contributor"]
)
@pytest.mark.parametrize("cells", [("no", "yes"), ("", "x"), ("✓", ""), ("TRUE", "FALSE"), ("", "wrong: no fur")])
def test_marks_under_an_inverted_or_unclear_heading_are_refused_by_name(heading, cells):
    with pytest.raises(SheetError) as error:
        parse_column(heading, *cells).select_accepted_rows()
    assert f'column "{heading}"' in str(error.value)


@pytest.mark.parametrize(
    ("heading", "cells", "expected_name"),
    [
        ("päätös", ("hyväksytty", "hylätty"), '"päätös"'),
        ("判定", ("採用", "却下"), '"判定"'),
        ("", ("1", "0"), "column 3"),
        ("label", ("1", "0"), '"label"'),
        ("rejected by", ("", "Bob"), '"rejected by"'),
        ("approval date", ("2024-02-01", ""), '"approval date"'),
        ("verdict", ("x", ""), '"verdict"'),
        ("verdict", ("acepted", "no"), '"verdict"'),
        ("notes", ("accepted", "rejected"), '"notes"'),
    ],
)
def test_unknown_verdict_words_are_refused_by_name(heading, cells, expected_name):
    with pytest.raises(SheetError, match=expected_name):
        parse_column(heading, *cells).select_accepted_rows()


def test_verdicts_beyond_the_last_heading_are_used():
    assert get_accepted_edges(parse_lines("subject,parent", ":Dog,:Mammal,accept", ":Fish,:Mammal,reject")) == [
        DOG_EDGE
    ]


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("notes", ("has fur", "see the ticket")),
        ("source", ("PMID:1", "textbook")),
        ("subject label", ("NO", "accepted")),
        ("score", ("1", "0")),
        ("", ("1", "2")),
    ],
)
def test_a_hand_written_sheet_with_other_columns_applies_whole(heading, cells):
    assert get_accepted_edges(parse_column(heading, *cells)) == [DOG_EDGE, FISH_EDGE]


@pytest.mark.parametrize(
    ("heading", "cell"), [("Bob", "rejected"), ("Bob", "no"), ("wrong?", "x"), ("verdict 2", "no"), ("notes", "reject")]
)
def test_a_second_column_that_contradicts_an_acceptance_is_an_error(heading, cell):
    sheet = parse_lines(f"subject,parent,verdict,{heading}", f":Fish,:Mammal,accepted,{cell}")
    assert sheet.rows == []
    assert f'"{heading}"' in sheet.errors[0]


@pytest.mark.parametrize(
    ("heading", "cell"), [("reviewed", "yes"), ("status", "done"), ("wrong?", "no"), ("Bob", "ok")]
)
def test_a_second_column_that_agrees_with_an_acceptance_is_ignored(heading, cell):
    sheet = parse_lines(f"subject,parent,verdict,{heading}", f":Dog,:Mammal,accepted,{cell}")
    assert get_accepted_edges(sheet) == [DOG_EDGE]


def test_accept_all_adds_only_unreviewed_rows():
    sheet = parse_lines("subject,parent,verdict", ":Dog,:Mammal,", ":Fish,:Mammal,no", ":Bat,:Mammal,maybe")
    assert (get_accepted_edges(sheet), get_accepted_edges(sheet, accept_all=True)) == ([], [DOG_EDGE])


def test_a_rejection_follows_merged_ids_unless_the_current_ids_have_a_verdict():
    lines = "subject,parent,verdict", ":Cod,:Mammal,rejected"
    assert FISH_EDGE in parse_lines(*lines).resolve_rejected_edges(ONTOLOGY)
    assert FISH_EDGE not in parse_lines(*lines, ":Fish,:Mammal,accepted").resolve_rejected_edges(ONTOLOGY)


FORMATTERS = {
    "hidden": lambda worksheet: setattr(worksheet.row_dimensions[3], "hidden", True),
    "struck through": lambda worksheet: setattr(worksheet["A3"], "font", Font(strike=True)),
    "struck": lambda worksheet: worksheet.cell(3, 2, CellRichText(TextBlock(InlineFont(strike=True), ":Mammal"))),
    "coloured": lambda worksheet: setattr(worksheet["D3"], "fill", PatternFill("solid", "FF0000")),
    "is coloured": lambda worksheet: setattr(worksheet["A3"], "font", Font(color="FF0000")),
    "cell note": lambda worksheet: setattr(worksheet["A3"], "comment", Comment("no", "Bob")),
}


@pytest.mark.parametrize("description", FORMATTERS)
def test_formatting_is_never_parsed_as_an_acceptance(description):
    workbook = build_workbook(Edges=PLAIN_ROWS)
    FORMATTERS[description](workbook.active)
    with pytest.raises(SheetError, match=f"Row 3: .*{description}"):
        parse_workbook(workbook).select_accepted_rows()
    workbook.active["C1"], workbook.active["C2"] = "verdict", "accepted"
    sheet = parse_workbook(workbook)
    assert get_accepted_edges(sheet) == [DOG_EDGE]
    assert description in sheet.warnings[0]
    with pytest.raises(SheetError, match=description):
        sheet.select_accepted_rows(accept_all=True)


def test_column_styles_and_hyperlinks_are_not_verdicts():
    workbook = build_workbook(Edges=PLAIN_ROWS)
    workbook.active["A2"].fill = workbook.active["A3"].fill = PatternFill("solid", "DDEEFF")
    workbook.active["B2"].font = Font(color="0000FF", underline="single")
    assert get_accepted_edges(parse_workbook(workbook)) == [DOG_EDGE, FISH_EDGE]


def test_the_verdict_of_a_hidden_row_is_used_with_a_warning():
    workbook = build_workbook(Edges=REVIEWED_ROWS)
    workbook.active.row_dimensions[2].hidden = True
    sheet = parse_workbook(workbook)
    assert get_accepted_edges(sheet) == [DOG_EDGE]
    assert sheet.warnings == ["Row 2: the row is hidden, and its verdict is used."]


def test_a_merged_cell_applies_to_each_of_its_rows():
    workbook = build_workbook(Edges=REVIEWED_ROWS)
    workbook.active["C2"] = "rejected"
    workbook.active.merge_cells("C2:C3")
    workbook.active.merge_cells("B2:B3")
    assert get_verdicts(parse_workbook(workbook)) == {DOG_EDGE: "rejected", FISH_EDGE: "rejected"}


def test_acceptance_with_strikethrough_is_an_error():
    workbook = build_workbook(Edges=REVIEWED_ROWS)
    workbook.active["A2"].font = workbook.active["A3"].font = Font(strike=True)
    sheet = parse_workbook(workbook)
    assert get_verdicts(sheet) == {FISH_EDGE: "rejected"}
    assert "Row 2: the row is accepted but struck through" in sheet.errors[0]


@pytest.mark.parametrize("worksheets", [(PLAIN_ROWS, REVIEWED_ROWS), (REVIEWED_ROWS, PLAIN_ROWS)])
def test_verdicts_on_any_worksheet_are_used(worksheets):
    sheet = parse_workbook(build_workbook(Cover=[["Please review"]], First=worksheets[0], Second=worksheets[1]))
    assert get_accepted_edges(sheet) == [DOG_EDGE]
    assert sheet.warnings[0].startswith('Worksheet "Cover": it is ignored')


@pytest.mark.parametrize("rows", [PLAIN_ROWS[::2], PLAIN_ROWS[2:]])
def test_worksheets_that_may_stand_for_verdicts_are_refused_by_name(rows):
    with pytest.raises(SheetError, match='Worksheet "Drop"'):
        parse_workbook(build_workbook(Keep=PLAIN_ROWS[:2], Drop=rows)).select_accepted_rows()
