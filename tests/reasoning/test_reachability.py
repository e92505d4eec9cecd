import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import shortest_path

from ontosub.ontology import Hierarchy
from ontosub.reasoning.reachability import Reachability

NODE_COUNT = 12
edge_lists = st.lists(st.tuples(st.integers(0, NODE_COUNT - 1), st.integers(0, NODE_COUNT - 1)), max_size=22)


def to_id_arrays(pairs):
    return np.array(pairs, np.int32).reshape(-1, 2).T


@given(edge_lists, edge_lists, edge_lists, st.booleans())
def test_agrees_with_shortest_paths_as_edges_are_added(first, second, third, acyclic):
    closure, all_edges = None, []
    for new_edges in (first, second[:4], third[:4]):
        new_edges = [sorted(pair) for pair in new_edges] if acyclic else new_edges
        all_edges += new_edges
        closure = (
            closure.with_edges(*to_id_arrays(new_edges))
            if closure
            else Reachability(Hierarchy(NODE_COUNT, *to_id_arrays(new_edges)))
        )
        expected = np.isfinite(shortest_path(Hierarchy(NODE_COUNT, *to_id_arrays(all_edges)).parent_matrix.toarray()))
        assert (closure.is_subsumed(*np.indices((NODE_COUNT, NODE_COUNT)).reshape(2, -1)) == expected.ravel()).all()
        assert (
            closure.compute_subsumption_matrix(np.arange(NODE_COUNT), np.arange(NODE_COUNT)).toarray() == expected
        ).all()
        assert (closure.find_descendants(np.array([2, 7])) == expected[:, [2, 7]].any(axis=1)).all()


def test_long_chain_needs_no_recursion():
    chain = Reachability(Hierarchy(10_000, np.arange(1, 10_000), np.arange(9_999)))
    assert chain.is_subsumed(np.array([9_999, 0]), np.array([0, 9_999])).tolist() == [True, False]
