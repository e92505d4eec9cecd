from itertools import combinations

import numpy as np
from hypothesis import assume, given
from hypothesis import strategies as st

from ontosub.ontology import Hierarchy
from ontosub.reasoning.disjointness import Disjointness

NODE_COUNT = 10
nodes = st.integers(0, NODE_COUNT - 1)
edge_lists = st.lists(st.tuples(nodes, nodes), max_size=7)
groups = st.lists(st.lists(nodes, min_size=2, max_size=5, unique=True), min_size=1, max_size=3)


def build_hierarchy(pairs):
    return Hierarchy(NODE_COUNT, *np.array(pairs).reshape(-1, 2).T)


def find_unsatisfiable(pairs, disjoint):
    tree, disjoint_pairs = build_hierarchy(pairs), [set(pair) for group in disjoint for pair in combinations(group, 2)]
    return {
        node for node in range(NODE_COUNT) if any(pair <= tree.get_ancestors(node) | {node} for pair in disjoint_pairs)
    }


@given(edge_lists, edge_lists, groups)
def test_edge_clashes_exactly_if_it_adds_an_unsatisfiable_node(asserted, accepted, disjoint):
    before = find_unsatisfiable(asserted, disjoint)
    assume(find_unsatisfiable(asserted + accepted[:2], disjoint) == before)
    disjointness = Disjointness(build_hierarchy(asserted), disjoint, np.arange(NODE_COUNT), np.zeros(NODE_COUNT, bool))
    assert set(np.flatnonzero(disjointness.unsatisfiable_mask)) == before
    candidates = [
        (subject, parent) for subject in range(NODE_COUNT) for parent in range(NODE_COUNT) if parent not in before
    ]
    clashes = disjointness.with_edges(*build_hierarchy(accepted[:2]).edges).find_clashes(
        *np.array(candidates).reshape(-1, 2).T
    )
    assert clashes.tolist() == [
        find_unsatisfiable([*asserted, *accepted[:2], edge], disjoint) != before for edge in candidates
    ]
