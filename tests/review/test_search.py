import pytest

from ontosub.review.search import EntitySearch
from tests.review.kitchen import NAMESPACE, parse_kitchen


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("knife", ["knife", "bread knife", "cheese knife"]),
        ("  KNIFE  bread ", ["bread knife"]),
        ("brulee", ["crème brûlée"]),
        ("burnt", ["crème brûlée"]),
        (NAMESPACE + "Cleaver", ["cleaver"]),
        (":Cleaver", ["cleaver"]),
        ("faithful", ["old faithful"]),
        (".*", []),
        (" ", []),
    ],
)
def test_finding_terms(text, labels):
    ontology = parse_kitchen()
    assert [ontology.entities[entity].label for entity in EntitySearch(ontology).find_entities(text)] == labels


def test_only_classes_can_be_asked_for():
    assert EntitySearch(parse_kitchen()).find_entities("faithful", classes_only=True) == []
