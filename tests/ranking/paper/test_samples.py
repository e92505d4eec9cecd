import pytest

from ontosub.errors import OntoSubError
from ontosub.ranking.paper.samples import sample_pairs
from tests.embeddings.synthetic import build_food_ontology, build_ontology, build_subsumption


def list_pairs(samples, positive):
    mask = samples.labels == positive
    return list(zip(samples.subjects[mask].tolist(), samples.parents[mask].tolist(), strict=True))


@pytest.mark.parametrize("relation", ["subclass", "type"])
def test_self_matching_only_adds_reflexive_pairs(relation):
    food = build_food_ontology(relation)
    baseline, self_matched = sample_pairs(food, False, 0), sample_pairs(food, True, 0)
    assert set(list_pairs(baseline, True)) == set(zip(*food.hierarchy.edges, strict=True))
    assert set(list_pairs(self_matched, True)) - set(list_pairs(baseline, True)) == {
        (i, i) for i in range(len(food.entities))
    }
    assert list_pairs(self_matched, False) == list_pairs(baseline, False)
    assert len(list_pairs(baseline, False)) == len(food.hierarchy)
    assert baseline.parents.max() < food.class_count


@pytest.mark.parametrize("seed", range(5))
def test_negatives_are_not_entailed(seed):
    chain = build_ontology("abcdef", map(build_subsumption, "abcde", "bcdef", strict=False))
    negatives = list_pairs(sample_pairs(chain, True, seed), False)
    assert len(negatives) >= 3
    assert all(parent < subject for subject, parent in negatives)


@pytest.mark.parametrize("axioms", [[], [build_subsumption("a", "b")]])
def test_too_few_samples_raise_an_error_with_alternatives(axioms):
    with pytest.raises(OntoSubError, match="default method or distance"):
        sample_pairs(build_ontology("ab", axioms), True, 0)
