from collections import Counter
from itertools import product

import numpy as np
from hypothesis import given

from ontosub.ranking.corpus.rewrite_rules import RewriteIndex
from ontosub.ranking.corpus.texts import TextIndex
from tests.ranking.corpus.builders import build_labelled_ontology, label_lists


def build_ids(*numbers):
    return np.array(numbers, np.int32)


@given(label_lists)
def test_matches_are_the_pairs_with_the_same_word_difference(names):
    names = list({tuple(sorted(name.split())): name for name in [*names, "f", "f a"]}.values())
    bags = [Counter(name.split()) for name in names]

    def diff_bags(subject, parent):
        return bags[subject] - bags[parent], bags[parent] - bags[subject]

    matches = RewriteIndex(TextIndex(build_labelled_ontology(names))).find_matches(build_ids(0), build_ids(1))
    expected = {pair for pair in product(range(len(names)), repeat=2) if diff_bags(*pair) == diff_bags(0, 1)}
    assert set(zip(matches.subjects.tolist(), matches.parents.tolist(), strict=True)) == expected


def test_removed_and_added_words_are_hashed_separately():
    rewrites = RewriteIndex(
        TextIndex(build_labelled_ontology(["red wine", "wine product", "dry cheese", "cheese product"]))
    )
    removed, added = rewrites.hash_changed_words(build_ids(0, 2), build_ids(1, 3))
    assert added[0] == added[1]
    assert removed[0] != removed[1]


def test_signs_distinguish_labels():
    assert RewriteIndex(
        TextIndex(build_labelled_ontology(["(+)-menthol", "(-)-menthol", "menthol"]))
    ).homonym_counts.tolist() == [0, 0, 0]
