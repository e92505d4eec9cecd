import pytest

from ontosub.ranking.corpus.compounds import split_compounds
from tests.embeddings import synthetic


@pytest.mark.parametrize(
    ("head", "compound", "expected"),
    [
        ("Säge", "Stahlsäge", "Stahl säge"),
        ("zaag", "handzaag", "hand zaag"),
        ("Säge", "Große Handsäge", "Große Hand säge"),
    ],
)
def test_closed_compounds_are_split_before_a_known_label(head, compound, expected):
    assert split_compounds([head, compound]) == [head, expected]


def test_labels_are_unchanged_where_open_compounds_dominate():
    labels = [*synthetic.build_food_ontology().class_ids, "cheesecake", "gingerbread"]
    assert split_compounds(labels) == labels
