import random

from ontosub.ontology import Ontology
from ontosub.reasoning.locality import extract_module
from tests.reasoning.ontologies import NAMESPACE, generate_axioms, parse_ontology


def test_module_omits_unrelated_axioms_and_individuals():
    related_axioms = "Sub(Saw Tool) Sub(Saw Some(has Blade)) Sub(Tool Only(has Part)) Apart(Blade Part) "
    ontology = parse_ontology(related_axioms + "Sub(Jigsaw Saw) Sub(Tool Item) Same(Pole ObjectOneOf(i_a)) Is(Saw i_b)")
    assert set(extract_module(ontology.axioms, [NAMESPACE + "Saw"])) == set(parse_ontology(related_axioms).axioms)


def test_module_preserves_the_entailments_over_its_signature(oracle):
    def restrict_result(oracle_result, iris):
        entailed_pairs = {pair for pair in oracle_result.entailed if iris.issuperset(pair)}
        return oracle_result.unsatisfiable & iris, entailed_pairs

    reduced_count = 0
    for seed in range(60):
        ontology = parse_ontology(generate_axioms(seed, seed % 4 > 0, seed % 4 > 1, seed % 4 > 2))
        iris = set(random.Random(seed).sample(sorted(ontology.class_ids), 3))
        module = Ontology(ontology.entities, tuple(extract_module(ontology.axioms, sorted(iris))))
        expected, actual = oracle.query_ontology(ontology, classify=True), oracle.query_ontology(module, classify=True)
        if expected and actual and expected.consistent:
            assert restrict_result(actual, iris) == restrict_result(expected, iris), seed
            reduced_count += len(module.axioms) < len(ontology.axioms)
    assert reduced_count > 15
