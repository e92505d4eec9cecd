from hypothesis import given

from ontosub.ranking.corpus.mentions import find_mentions
from ontosub.ranking.corpus.texts import TextIndex
from tests.ranking.corpus.builders import build_labelled_ontology, label_lists


@given(label_lists)
def test_mentions_match_substring_search(names):
    mentions = find_mentions(TextIndex(build_labelled_ontology(names)), len(names))
    for kind, predicate in [
        ("in_label", str.__contains__),
        ("ends_label", str.endswith),
        ("starts_label", str.startswith),
    ]:
        assert (mentions[kind].toarray() > 0).tolist() == [[predicate(text, name) for name in names] for text in names]


def test_genus_outweighs_later_mention_and_plurals_match():
    ontology = build_labelled_ontology(["saw", "hand tool", "blade"], ["Hand tools that have a blade.", "", ""])
    self_mention, genus, part = find_mentions(TextIndex(ontology), 3)["starts_definition"].toarray()[0]
    assert genus > part > self_mention == 0
