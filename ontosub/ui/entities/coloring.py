"""Partitions entities into colored groups."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ontosub.analysis.branches import NO_GROUP, group_by_nearest_ancestor
from ontosub.ontology import Hierarchy, Ids, Ontology
from ontosub.ui import escaping

# Medium lightness gives contrast in the light and the dark theme. The first colors are the most distinct.
PALETTE = (
    *("#14a394", "#e8862e", "#5b82e8", "#d9548f", "#8db52f", "#a06ee0", "#d4af1c", "#38b2e3", "#e0554a", "#a67c52"),
    *("#3f9b4f", "#eb94c3", "#7c93a8", "#b8589f", "#7fcf9e", "#f0a58a", "#8f8a3c", "#a9a3f2", "#2f7fa3", "#c46a1d"),
)
GRAY = "#8d9996"


class Coloring(NamedTuple):
    """The group index of each entity, or `NO_GROUP`, and the name of each group."""

    group_indexes: Ids
    group_names: Sequence[str]
    is_clustering: bool = False
    """Whether the groups are regions of a map, on which their names are displayed."""

    def get_group_name(self, entity_id: int) -> str:
        """Return the name of the group of `entity_id`."""
        index = self.group_indexes[entity_id]
        return "Other" if index == NO_GROUP else self.group_names[index]

    def iter_groups(self) -> Iterator[tuple[str, str, np.ndarray]]:
        """Yield the name, color and entity ids of each non-empty group, in drawing order: ungrouped entities first."""
        for index in range(NO_GROUP, len(self.group_names)):
            if len(member_ids := np.flatnonzero(self.group_indexes == index)):
                color = GRAY if index == NO_GROUP else PALETTE[index % len(PALETTE)]
                yield self.get_group_name(member_ids[0]), color, member_ids


def color_by_superclass(ontology: Ontology, hierarchy: Hierarchy, class_ids: Sequence[int]) -> Coloring:
    """Group each entity by its nearest ancestor in `class_ids`. Classes with equal labels are told apart by IRI."""
    classes = [ontology.entities[class_id] for class_id in class_ids]
    label_counts = Counter(entity.label for entity in classes)
    names = [entity.label + (f" ({entity.iri})" if label_counts[entity.label] > 1 else "") for entity in classes]
    return Coloring(group_by_nearest_ancestor(hierarchy, class_ids), names)


def format_plot_label(text: str, max_length: int = 90) -> str:
    """Truncate `text` to `max_length` characters, and escape it for Plotly.

    >>> format_plot_label("a <b> c", max_length=5)
    'a &lt;b…'
    """
    return escaping.escape_for_plotly(text if len(text) <= max_length else text[: max_length - 1] + "…")
