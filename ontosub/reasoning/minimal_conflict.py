"""Reduce a conflict to a minimal subset."""

from bisect import bisect_left
from collections.abc import Callable


def find_minimal_conflict[Item](items: list[Item], is_conflict: Callable[[list[Item]], bool]) -> list[Item]:
    """Return a minimal sublist of `items` for which `is_conflict` holds, in O(log n) tests per returned item.

    `is_conflict` must be monotone, true for `items` and false for the empty list.

    >>> find_minimal_conflict(list(range(100)), lambda subset: {17, 60} <= set(subset))
    [17, 60]
    """
    conflict: list[Item] = []
    while items and not (conflict and is_conflict(conflict)):
        last_index = bisect_left(range(len(items) - 1), True, key=lambda end: is_conflict(items[: end + 1] + conflict))
        conflict.insert(0, items[last_index])
        items = items[:last_index]
    return conflict
