from hypothesis import given
from hypothesis import strategies as st

from ontosub.ontology.words import tokenize_text


@given(st.text(st.characters(codec="ascii")))
def test_ascii_fast_path_matches_unicode_tokenizer(text):
    assert tokenize_text(f"{text} λ") == [*tokenize_text(text), "λ"]
