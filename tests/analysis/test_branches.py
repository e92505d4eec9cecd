import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from ontosub.analysis.branches import NO_GROUP, group_by_nearest_ancestor, select_top_branches
from ontosub.ontology import Hierarchy

HIERARCHIES = st.lists(st.tuples(st.integers(0, 11), st.integers(0, 11)), max_size=25).map(
    lambda edges: Hierarchy(12, [s for s, _ in edges], [p for _, p in edges])
)


def build_tree(*parents):
    """Entity i + 1 lies under parents[i]."""
    return Hierarchy(len(parents) + 1, range(1, len(parents) + 1), parents)


@given(HIERARCHIES, st.lists(st.integers(0, 11), unique=True, max_size=4))
def test_an_entity_is_grouped_with_a_chosen_ancestor_whenever_it_has_one(hierarchy, class_ids):
    for entity, group in enumerate(group_by_nearest_ancestor(hierarchy, class_ids)):
        selected_ancestors = (hierarchy.get_ancestors(entity) | {entity}) & set(class_ids)
        assert group == NO_GROUP if not selected_ancestors else class_ids[group] in selected_ancestors


@given(HIERARCHIES)
def test_branches_are_distinct_classes_with_children(hierarchy):
    branches = select_top_branches(hierarchy, max_count=3)
    assert len(set(branches)) == len(branches) <= 3
    assert all(hierarchy.child_counts[branches] > 0)


def test_a_dominant_class_is_replaced_by_its_children():
    assert select_top_branches(build_tree(0, 1, 1, 1, 2, 2, 3, 3, 3, 4)) == [3, 2, 4]


def test_a_parent_of_many_leaves_stays_one_branch():
    assert select_top_branches(build_tree(*[0] * 100_000)) == [0]


def test_a_deep_chain_is_split_where_half_of_it_remains():
    chain = build_tree(*range(9_999))
    assert np.count_nonzero(group_by_nearest_ancestor(chain, select_top_branches(chain)) == 0) == 5_000


def test_no_edges_give_no_branches():
    assert select_top_branches(Hierarchy(5, [], [])) == []
