import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontosub.ranking.acceptance.phrases import drops_head_noun, drops_privative_modifier


@pytest.mark.parametrize(
    ("subject", "parent", "expected"),
    [
        ("imitation honey", "honey product", True),
        ("insulin-like receptor", "insulin receptor", True),
        ("killing of gram-positive bacteria", "killing of gram-negative bacteria", True),
        ("NonVegetarianPizza", "VegetarianPizza", True),
        ("non-stick frying pan", "frying pan", False),
        ("interleukin-2 receptor", "interleukin receptor", False),
        ("L-aspartate export", "L-amino acid export", False),
        ("fresh imitation honey", "imitation honey", False),
    ],
)
def test_drops_privative_modifier(subject, parent, expected):
    assert drops_privative_modifier(subject, parent) == expected


@pytest.mark.parametrize(
    ("subject", "parent", "expected"),
    [
        ("transport to cell wall", "transport to cell", True),
        ("regulation of growth", "growth", True),
        ("transport to cell wall", "transport", False),
        ("Rocking Chairs", "chair", False),
        ("gas hob", "gas appliance", False),
    ],
)
def test_drops_head_noun(subject, parent, expected):
    assert drops_head_noun(subject, parent) == expected


@given(st.text("ab -(),", max_size=12) | st.sampled_from(["non-stick pan", "pasta or rice", "of", "细胞"]))
def test_identical_labels_drop_nothing(name):
    assert not drops_privative_modifier(name, name)
    assert not drops_head_noun(name, name)
