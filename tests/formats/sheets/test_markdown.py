from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from ontosub.formats.sheets import markdown_summary
from ontosub.ontology import Edge, Entity, Ontology
from ontosub.suggestion import Suggestion

HTTP_IRI, SCRIPT_IRI = "http://x.org/a_(b)|c", "javascript:alert(1)"
MARKUP = ["`", "``", "|", "*a*", "![x](http://x.org/x.png)", "<img src=x>", "]", "[", "@someone", "#1", "$x$", "&amp;"]


def build_ontology(label):
    return Ontology((Entity(HTTP_IRI, "class", label), Entity(SCRIPT_IRI, "class", "b")))


@given(st.lists(st.sampled_from(MARKUP), min_size=1, max_size=4).map("".join))
def test_labels_and_reasons_render_as_literal_text(label):
    text = markdown_summary(build_ontology(label), [Suggestion(Edge(HTTP_IRI, SCRIPT_IRI), 0.5, (label,))])
    cells = [token.children for token in MarkdownIt().enable("table").parse(text) if token.type == "inline"][-5:]
    assert [[(token.type, token.content) for token in cell] for cell in cells] == [
        [("text", "0.50")],
        [("link_open", ""), ("code_inline", label), ("link_close", "")],
        [("text", "subclass of")],
        [("code_inline", "b")],
        [("code_inline", label)],
    ]


def test_long_queue_is_truncated_to_the_comment_limit():
    suggestions = [Suggestion(Edge(HTTP_IRI, SCRIPT_IRI), 0.5, ("reason " * 100,) * 3)] * 1000
    assert "1,000 suggestions, of which these are the first 25." in markdown_summary(build_ontology("a"), suggestions)
    assert len(markdown_summary(build_ontology("a"), suggestions, limit=1000)) < 65_536


def test_an_empty_queue_reports_no_suggestions():
    assert "no suggestions" in markdown_summary(build_ontology("a"), [])
