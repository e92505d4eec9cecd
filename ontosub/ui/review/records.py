"""The read-only views: the edges that the reasoner infers, and the history."""

from ontosub.review.actions import Action, Decision, RootMark
from ontosub.review.details import get_label
from ontosub.review.review import Review
from ontosub.ui import escaping
from ontosub.ui.review.undo import render_undo_button

_MAX_HISTORY_ROWS = 5000
_HISTORY_COLUMNS = ("When", "Who", "Verdict", "Subject", "Parent", "Reason", "Replaces", "Comment", "Undone")


def render_inferred(review: Review) -> None:
    """Render the edges that follow from the axioms, and the checks of the run."""
    classification, entities = review.run.classification, review.ontology.entities
    subject_ids, parent_ids = classification.inferred.edges
    escaping.render_heading(
        escaping.format_count(len(subject_ids), "inferred edge"),
        "They follow from the axioms without being asserted, so they stay out of the queue.",
    )
    escaping.render_notice("What was checked", details=review.run.checks)
    if len(classification.unsatisfiable):
        names = [entities[entity_id].label for entity_id in classification.unsatisfiable]
        escaping.render_notice("These classes are unsatisfiable already, before any edge is added.", "warning", names)
    if len(subject_ids):
        table = {
            "Subject": [entities[entity_id].label for entity_id in subject_ids],
            "Parent": [entities[entity_id].label for entity_id in parent_ids],
            "Subject's IRI": [entities[entity_id].iri for entity_id in subject_ids],
            "Parent's IRI": [entities[entity_id].iri for entity_id in parent_ids],
        }
        escaping.render_table(table, 15)


def render_history(review: Review) -> None:
    """Render each decision and root mark with its author and time, newest first."""
    actions = review.list_actions()
    undo_times = {action.undoes: escaping.format_time(action.at) for action in actions if action.undoes}
    entries = [(action, item) for action in reversed(actions) for item in action.decisions or action.root_marks]
    truncation_note = f"The latest {_MAX_HISTORY_ROWS:,} are listed. " if len(entries) > _MAX_HISTORY_ROWS else ""
    escaping.render_heading(
        escaping.format_count(len(entries), "decision"), f"{truncation_note}An undone decision stays on the record."
    )
    render_undo_button(review)
    rows = [
        _format_entry(review, action, item) | {"Undone": undo_times.get(action.id, "")}
        for action, item in entries[:_MAX_HISTORY_ROWS]
    ]
    if rows:
        escaping.render_table({name: [row.get(name, "") for row in rows] for name in _HISTORY_COLUMNS}, 18)


def _format_entry(review: Review, action: Action, item: Decision | RootMark) -> dict[str, str]:
    """Return the cells of the history table for one `item` of `action`."""
    if isinstance(item, RootMark):
        verdict = "root" if item.is_root else "not a root"
        return {
            "When": escaping.format_time(action.at),
            "Who": action.reviewer,
            "Verdict": verdict,
            "Subject": get_label(review, item.iri),
        }
    return {
        "When": escaping.format_time(item.at),
        "Who": item.contributor,
        "Verdict": item.verdict or "comment",
        "Subject": get_label(review, item.proposal.edge.subject),
        "Parent": get_label(review, item.proposal.edge.parent),
        "Reason": item.reason,
        "Replaces": ", ".join(get_label(review, iri) for iri in item.replaces),
        "Comment": item.comment,
    }
