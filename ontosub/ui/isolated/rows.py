"""The rows, descriptions and chart data of the Isolated entities page."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ontosub.analysis.isolated import IsolatedEntity, IsolationKind
from ontosub.ui.entities.statistics import EntityStatistics, Placement, PlacementSource
from ontosub.ui.escaping import format_count

ALL_LIST, INFERRED_LIST, PLACED_LIST, ROOTS_LIST = "All", "Only inferred", "Placed", "Roots"
KIND_LISTS = {
    "Isolated classes": IsolationKind.ISOLATED,
    "Untyped individuals": IsolationKind.UNTYPED,
    "Islands": IsolationKind.SMALL_COMPONENT,
    "Parentless": IsolationKind.PARENTLESS,
}
EMPTY_LIST_MESSAGES = {
    ALL_LIST: "Every class has a parent or is marked as a root, and every individual has a class.",
    "Isolated classes": "Every class is in at least one is-a edge, or is marked as a root.",
    "Untyped individuals": "No individual is without a class.",
    "Islands": "No small group of classes is cut off from the rest.",
    "Parentless": "No other class with children is without a parent.",
    INFERRED_LIST: "No term depends on the reasoner alone for its place.",
    PLACED_LIST: "No parent has been accepted yet for a term that had none.",
    ROOTS_LIST: "No class is marked as a root. Mark the intended top classes, and they leave the other lists.",
}
_NO_BRANCH = "No likely parent"


class Row(NamedTuple):
    """An entity without an asserted parent, and its placement."""

    isolated: IsolatedEntity
    placement: Placement


def build_rows(statistics: EntityStatistics) -> list[Row]:
    """Return a row for each parentless entity, those with an inferred parent last. Verdicts do not affect the order."""
    items = sorted(statistics.list_parentless(), key=lambda item: bool(item.inferred_parent_ids))
    placements = statistics.get_placements(np.array([item.entity_id for item in items], np.int32))
    return [
        Row(item, Placement(item.inferred_parent_ids, PlacementSource.INFERRED))
        if item.inferred_parent_ids and placement.source is not PlacementSource.ACCEPTED
        else Row(item, placement)
        for item, placement in zip(items, placements, strict=True)
    ]


def group_rows(rows: list[Row], selected_id: int | None = None) -> dict[str, list[Row]]:
    """Group `rows` into the page's lists, by name.

    The row of `selected_id` also stays in the lists that it had before a parent was accepted, to keep its position.
    """
    accepted_rows = {row.isolated.entity_id: row for row in rows if row.placement.source is PlacementSource.ACCEPTED}
    excluded_ids = accepted_rows.keys() - {selected_id}
    pending_rows = [row for row in rows if row.isolated.entity_id not in excluded_ids]
    unplaced_rows = [row for row in pending_rows if not row.isolated.inferred_parent_ids]
    return {
        ALL_LIST: unplaced_rows,
        **{name: [row for row in unplaced_rows if row.isolated.kind is kind] for name, kind in KIND_LISTS.items()},
        INFERRED_LIST: [row for row in pending_rows if row.isolated.inferred_parent_ids],
        PLACED_LIST: list(accepted_rows.values()),
    }


def summarize_lists(lists: dict[str, list[Row]]) -> str:
    """Return the page's subtitle: the number of unplaced, inferred and placed terms in `lists`."""
    inferred_count, placed_count = len(lists[INFERRED_LIST]), len(lists[PLACED_LIST])
    parts = [f"{format_count(len(lists[ALL_LIST]), 'term')} without a parent"]
    parts += [f"{inferred_count:,} placed only by inference"] if inferred_count else []
    parts += [f"{placed_count:,} placed in this review"] if placed_count else []
    return " · ".join(parts)


def describe_entity(statistics: EntityStatistics, entity_id: int, row: Row | None) -> str:
    """Describe the isolation of `entity_id`. If its `row` is None, it has a parent, is a root or is imported."""
    hierarchy, get_labels = statistics.ontology.hierarchy, statistics.get_labels
    if row is None:
        if parent_labels := get_labels(hierarchy.get_parents(entity_id)):
            return f"It is not isolated: it is asserted under {_join_labels(parent_labels)}."
        is_root = entity_id in statistics.list_root_ids()
        return "It is marked as a root." if is_root else "It is imported, and placed elsewhere."
    isolated, (parent_ids, source, _) = row
    if source is PlacementSource.ACCEPTED:
        predicate = "has been accepted as its parent" if len(parent_ids) == 1 else "have been accepted as its parents"
        return f"{_join_labels(get_labels(parent_ids))} {predicate}."
    if source is PlacementSource.INFERRED:
        return f"It is placed only by inference, under {_join_labels(get_labels(parent_ids))}."
    if isolated.kind is IsolationKind.SMALL_COMPONENT:
        return f"It is joined only to {_join_labels(get_labels(isolated.component_ids))}."
    if isolated.kind is IsolationKind.PARENTLESS:
        children = format_count(len(hierarchy.get_children(entity_id)), "child", "children")
        return f"It has {children} and no asserted parent. If it is meant to be a top class, mark it as a root."
    return "It is in no asserted is-a edge."


def count_by_branch(statistics: EntityStatistics, rows: Sequence[Row]) -> list[tuple[str, Counter[IsolationKind]]]:
    """Count `rows` by their placement's top branch and by kind, largest branch first. Empty if no row has a branch."""
    counts: dict[str, Counter[IsolationKind]] = defaultdict(Counter)
    for isolated, (parent_ids, source, _) in rows:
        has_branch = parent_ids and source is not PlacementSource.WEAK
        counts[statistics.branch_coloring.get_group_name(parent_ids[0]) if has_branch else _NO_BRANCH][
            isolated.kind
        ] += 1
    return [] if counts.keys() <= {_NO_BRANCH} else sorted(counts.items(), key=lambda item: -item[1].total())


def _join_labels(labels: Sequence[str], max_count: int = 4) -> str:
    """Quote the first `max_count` of `labels`, and join them into a phrase.

    >>> _join_labels("abc"), _join_labels("abcdef", max_count=2)
    ('“a”, “b” and “c”', '“a”, “b” and 4 more')
    """
    parts = [f"“{label}”" for label in labels[:max_count]]
    parts += [f"{len(labels) - max_count} more"] if len(labels) > max_count else []
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))
