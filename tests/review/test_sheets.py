import csv
import io
import re
from datetime import date
from functools import partial

import pytest
from msgspec import structs

from ontosub.formats.sheets import SHEET_FORMATS
from ontosub.proposals import parse_key
from ontosub.review import sheets
from ontosub.review.actions import Decision
from ontosub.review.changes import list_accepted_changes
from tests.review.kitchen import FIRST, NAMESPACE, SECOND, build_key, open_review, undo_last_action

CREME = build_key("Creme", "Food")
SHEET_VERSIONS = pytest.mark.parametrize(
    "dropped_columns", [(), ("baseline", "discussion")], ids=["current", "version 1"]
)
REPLACEMENT = Decision(
    build_key("BreadKnife", "Knife"), "accepted", "", (NAMESPACE + "Tool",), "=1+1", "a colleague", "2024-05-01"
)


def test_provenance_is_left_out_unless_it_is_asked_for(review):
    review.record_decisions([REPLACEMENT, Decision(build_key("Creme", "Food"), "unsure")])
    to_changes = partial(REPLACEMENT.proposal.to_changes, REPLACEMENT.replaces)
    assert list_accepted_changes(review) == to_changes()
    assert list_accepted_changes(review, "someone else") == to_changes("a colleague", date(2024, 5, 1))


def edit_sheet(review, key, dropped_columns=(), **cells):
    """Download the sheet, and set `cells` in the row of the proposal `key`."""
    header, *lines = csv.reader(io.StringIO(sheets.serialize_review(review, "csv").decode("utf-8-sig")))
    rows = [dict(zip(header, line, strict=True)) for line in lines]
    edge = parse_key(key).edge
    next(row for row in rows if (row["subject"], row["parent"]) == (edge.subject, edge.parent)).update(cells)
    assert {*cells, *dropped_columns} <= {*header}
    columns = [column for column in header if column not in dropped_columns]
    writer = csv.DictWriter(buffer := io.StringIO(), columns, extrasaction="ignore")
    writer.writeheader()
    writer.writerows(rows)
    return buffer.getvalue().encode("utf-8-sig")


@pytest.mark.parametrize("sheet_format", SHEET_FORMATS.values())
def test_a_sheet_carries_verdicts_to_another_project_and_changes_nothing_in_its_own(workspace, review, sheet_format):
    review.record_decision(REPLACEMENT)
    sheet = sheets.serialize_review(review, sheet_format)
    assert sheets.compare_sheet(review, sheet) == sheets.SheetImport()
    other_review = open_review(workspace, workspace.projects.create_project("Other").id)
    assert sheets.compare_sheet(other_review, sheet).new == [structs.replace(REPLACEMENT, comment="")]


@SHEET_VERSIONS
@pytest.mark.parametrize("change", ["unsure", "rejected", "undo"])
def test_an_untouched_row_does_not_restore_its_verdict(review, dropped_columns, change):
    review.record_decision(Decision(CREME, "accepted"), FIRST)
    sheet = edit_sheet(review, build_key("CheeseKnife", "Knife"), dropped_columns, verdict="no")
    undo_last_action(review, FIRST) if change == "undo" else review.record_decision(Decision(CREME, change), FIRST)
    assert sheets.compare_sheet(review, sheet) == sheets.SheetImport(
        [Decision(build_key("CheeseKnife", "Knife"), "rejected")]
    )


@SHEET_VERSIONS
def test_a_change_to_a_prefilled_row_is_credited_to_whoever_filled_in_the_sheet(review, dropped_columns):
    review.record_decision(Decision(CREME, "unsure"), FIRST)
    sheet = edit_sheet(review, CREME, dropped_columns, verdict="accepted", comment="A dessert")
    review.record_decisions(sheets.sign_decisions(sheets.compare_sheet(review, sheet).new, "a colleague"), FIRST)
    queue = review.get_queue()
    assert (queue.decisions[CREME].verdict, queue.decisions[CREME].contributor) == ("accepted", "a colleague")
    assert [(c.contributor, c.comment) for c in queue.comments[CREME]] == [("a colleague", "A dessert")]
    assert sheets.compare_sheet(review, sheet) == sheets.SheetImport()
    undo_last_action(review, FIRST)
    assert len(sheets.compare_sheet(review, sheet).new) == 2


def test_an_untouched_row_of_a_version_1_sheet_is_recognised_with_an_ambiguous_date(review):
    review.record_decision(Decision(CREME, "accepted"), FIRST)
    sheet = edit_sheet(review, CREME, ("baseline", "discussion"), date="1/8/2027")
    review.record_decision(Decision(CREME, "unsure"), FIRST)
    result = sheets.compare_sheet(review, sheet)
    assert (result.new, result.conflicting) == ([], [])


def test_a_verdict_that_both_sides_changed_is_a_conflict(review):
    review.record_decision(Decision(CREME, "rejected"), FIRST)
    sheet = edit_sheet(review, CREME, verdict="accepted", contributor="a colleague")
    review.record_decision(Decision(CREME, "unsure"), FIRST)
    assert sheets.compare_sheet(review, sheet).conflicting == [Decision(CREME, "accepted", contributor="a colleague")]


def test_an_emptied_verdict_is_reported(review):
    review.record_decision(Decision(CREME, "accepted"), FIRST)
    result = sheets.compare_sheet(review, edit_sheet(review, CREME, verdict=""))
    assert (result.new, result.conflicting, len(result.problems)) == ([], [], 1)


def test_the_sheet_shows_each_comment_with_its_author(review):
    review.record_decision(Decision(CREME, "accepted", comment="A dessert"), FIRST)
    review.record_decision(Decision(CREME, comment="A dish"), SECOND)
    assert re.search(r"first.*A dessert.*second.*A dish", sheets.serialize_review(review, "tsv").decode(), re.DOTALL)


def test_a_sheet_does_not_silently_overrule_a_verdict_and_bad_rows_are_named(review):
    review.record_decision(Decision(CREME, "rejected"))
    rows = [
        f"{NAMESPACE}Creme;{NAMESPACE}Food;accepted",
        f"{NAMESPACE}Toast;{NAMESPACE}Food;accepted",
        f"{NAMESPACE}CheeseKnife;{NAMESPACE}Knife;Accepted",
    ]
    result = sheets.compare_sheet(review, "\n".join(["subject;parent;verdict", *rows]).encode())
    assert result.new == [Decision(build_key("CheeseKnife", "Knife"), "accepted")]
    assert [decision.key for decision in result.conflicting] == [CREME]
    assert [problem[:5] for problem in result.problems] == ["Row 3"]
