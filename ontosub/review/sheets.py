"""Serializes the queue as a sheet, and compares a returned sheet with the review."""

from collections.abc import Sequence

from msgspec import Struct, field, structs

from ontosub.formats.sheets import SheetFormat, SheetRow, format_comment, parse_sheet, serialize_sheet
from ontosub.proposals import MissingParent
from ontosub.review.actions import Decision
from ontosub.review.checks import describe_missing_term
from ontosub.review.details import build_candidates
from ontosub.review.queue import ReviewStatus
from ontosub.review.review import Review


class SheetImport(Struct, frozen=True):
    """The decisions in the cells that were changed in a returned sheet. `contributor` is empty where it names none."""

    new: list[Decision] = field(default_factory=list)
    conflicting: list[Decision] = field(default_factory=list)
    """Verdicts that contradict an accept or a reject on record, or a verdict changed since the download."""
    problems: list[str] = field(default_factory=list)


def serialize_review(review: Review, sheet_format: SheetFormat) -> bytes:
    """Return the is-a edges of the queue as a sheet, with their verdicts and comments, except retired and done ones."""
    queue = review.get_queue()
    indexes = [i for i in queue.order.tolist() if queue.statuses[i] not in (ReviewStatus.RETIRED, ReviewStatus.DONE)]
    candidates = [
        c for c in build_candidates(review, queue.rows.select_rows(indexes)) if type(c.proposal) is MissingParent
    ]
    rows = []
    for edge, key in ((c.proposal.edge, c.proposal.key) for c in candidates):
        discussion = "\n".join(format_comment(c.contributor, c.date, c.comment) for c in queue.comments.get(key, ()))
        if edge in review.ontology.excluded_edges:
            rows.append(SheetRow(edge, "rejected", discussion=discussion))
        elif d := queue.decisions.get(key):
            rows.append(SheetRow(edge, d.verdict or "", d.replaces, d.contributor, d.date, discussion=discussion))
        elif discussion:
            rows.append(SheetRow(edge, discussion=discussion))
    return serialize_sheet(sheet_format, review.ontology, [c.suggestion for c in candidates], rows, track_changes=True)


def compare_sheet(review: Review, data: bytes) -> SheetImport:
    """Return what importing the sheet in `data` would record."""
    sheet = parse_sheet(data, review.ontology)
    result = SheetImport(problems=[*sheet.errors, *sheet.warnings])
    if not sheet.has_verdict_column:
        result.problems.append("The sheet has no column named “verdict”.")
    history: dict[str, list[Decision]] = {}
    for action in review.list_actions():
        for decision in action.decisions:
            history.setdefault(decision.key, []).append(decision)
    for row in sheet.rows:
        if row.verdict or row.comment or row.prefilled:
            for decision in review.release.map_decision(
                Decision(MissingParent(row.edge).key, row.verdict or None, "", row.replaces)
            ):
                tracked_row = structs.replace(row, prefilled=_find_baseline(row, history.get(decision.key, ())))
                _compare_row(review, tracked_row, decision, result)
    return result


def sign_decisions(decisions: Sequence[Decision], contributor: str) -> list[Decision]:
    """Return `decisions`, with `contributor` in those that name none."""
    return [structs.replace(decision, contributor=decision.contributor or contributor) for decision in decisions]


def _find_baseline(row: SheetRow, history: Sequence[Decision]) -> SheetRow | None:
    """Return the values that `row` had when it was downloaded from the project with this `history` of its edge.

    A sheet from version 1 does not store them. There, the row's contributor and date identify the verdict that
    prefilled it. The result is None if the row was not prefilled from this project.
    """
    if not history or row.prefilled:
        return row.prefilled if history else None
    is_date_unreadable = "date" in row.invalid_columns
    matching_verdicts = [
        d
        for d in history
        if d.verdict and d.contributor == row.contributor and (is_date_unreadable or d.date == row.date)
    ]
    # A bare date marks a verdict that came from a sheet, possibly from this one before an undo.
    baselines = [
        SheetRow(row.edge, d.verdict or "", d.replaces, d.contributor, row.date)
        for d in matching_verdicts
        if "T" in d.at
    ]
    return max(baselines, key=lambda b: (b.verdict == row.verdict, b.replaces == row.replaces), default=None)


def _compare_row(review: Review, row: SheetRow, decision: Decision, result: SheetImport) -> None:
    """Add the changed cells of `row` to `result`. `decision` holds its verdict in the terms of this release."""
    queue, changed_columns = review.get_queue(), row.changed_columns
    recorded_decision = queue.decisions.get(decision.key, Decision(decision.key))
    has_verdict = ("verdict" in changed_columns or "replaces" in changed_columns) and (
        decision.verdict != recorded_decision.verdict or set(decision.replaces) != set(recorded_decision.replaces)
    )
    is_new_comment = row.comment not in ("", *(c.comment for c in queue.comments.get(decision.key, ())))
    comment = row.comment if "comment" in changed_columns and is_new_comment else ""
    if not (has_verdict or comment):
        return
    if not review.ontology.get_endpoint_ids(decision.proposal.edge):
        result.problems.append(f"{row.location}: {describe_missing_term(review.ontology, decision.proposal.edge)}")
        return
    contributor = row.contributor if "contributor" in changed_columns else ""
    at = row.date.isoformat() if row.date and "date" in changed_columns else ""
    if has_verdict and decision.verdict:
        baseline_verdict = row.prefilled and row.prefilled.verdict
        changed_since_download = baseline_verdict and baseline_verdict != recorded_decision.verdict
        is_conflict = changed_since_download or recorded_decision.verdict in ("accepted", "rejected")
        signed_decision = structs.replace(decision, contributor=contributor, at=at)
        (result.conflicting if is_conflict else result.new).append(signed_decision)
    elif has_verdict and "verdict" in changed_columns:
        result.problems.append(f"{row.location}: an emptied verdict changes nothing. Write “unsure” to withdraw it.")
    if comment:
        result.new.append(Decision(decision.key, comment=comment, contributor=contributor, at=at))
