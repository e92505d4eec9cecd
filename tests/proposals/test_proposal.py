import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontosub import Edge, OntoSubError
from ontosub.ontology import AddAxiom, Construct, RemoveAxiom
from ontosub.proposals import MissingParent, parse_key


@given(st.text(), st.text(), st.sampled_from(["subclass", "type"]))
def test_key_round_trips(subject, parent, relation):
    proposal = MissingParent(Edge(subject, parent, relation))
    assert parse_key(proposal.key) == proposal


def test_key_format_is_stable():
    assert MissingParent(Edge("urn:a", "urn:b")).key == '["missing-parent",["urn:a","urn:b","subclass"]]'


@pytest.mark.parametrize("key", ["", "urn:a urn:b", '["wrong-kind",["a","b"]]', '["missing-parent",["a"]]'])
def test_invalid_key_raises_an_error(key):
    with pytest.raises(OntoSubError, match="not the key of a proposal"):
        parse_key(key)


def test_changes_add_the_edge_and_remove_replaced_parents():
    added, date = Construct("ClassAssertion", ("saw", "item")), datetime.date(2020, 1, 2)
    assert MissingParent(Edge("item", "saw", "type")).to_changes(["tool"], "Curator", date) == [
        AddAxiom(added, "Curator", date),
        RemoveAxiom(Construct("ClassAssertion", ("tool", "item")), added),
    ]
