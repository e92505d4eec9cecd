from collections import Counter

from ontosub import run
from tests.embeddings import synthetic


def test_cited_entities_and_counts_are_true(sample_run):
    ontology, hierarchy, kinds = sample_run.ontology, sample_run.classification.hierarchy, Counter()
    ids = ontology.individual_ids | ontology.class_ids
    for suggestion in sample_run.suggestions:
        subject, parent = ontology.get_endpoint_ids(suggestion.edge)
        assert len(set(suggestion.reasons)) == len(suggestion.evidence) <= 3
        assert suggestion.evidence
        for fact in suggestion.evidence:
            cited = [ids[iri] for iri in fact.entities]
            kinds[fact.kind] += 1
            if fact.kind in ("similar_terms", "siblings", "children", "adjacent_by_iri", "adjacent_by_label"):
                assert parent in hierarchy.get_parents(cited[0])
            if fact.kind in ("rewrite_rule", "rewrite_example"):
                assert cited[1] in hierarchy.get_parents(cited[0])
            if fact.kind == "siblings":
                siblings = {child for p in hierarchy.get_parents(subject) for child in hierarchy.get_children(p)}
                assert fact.counts == (len(siblings & set(hierarchy.get_children(parent))), len(siblings) - 1)
    assert kinds["similar_terms"] >= 3


def test_new_term_evidence_is_filtered_by_kind_not_by_wording():
    names = [f"{flavour} identifier" for flavour in synthetic.FLAVOURS]
    foods = synthetic.build_food_ontology()
    axioms = [*foods.axioms, *(synthetic.build_subsumption(name, "identifier") for name in names)]
    ontology = synthetic.build_ontology([*foods.class_ids, *names, "identifier"], axioms)
    suggestion = run(ontology).place("pear identifier")[0]
    assert any("identifier”" in reason for reason in suggestion.reasons)
    assert not {"next_identifier", "adjacent_by_iri"} & {fact.kind for fact in suggestion.evidence}
