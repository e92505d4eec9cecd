from ontosub.ontology import Construct
from ontosub.reasoning.external.rustdl_reasoner import classify_el_axioms
from tests.reasoning.ontologies import NAMESPACE, generate_axioms, parse_ontology


def test_rustdl_is_sound_relative_to_hermit(oracle):
    # Sixty ontologies in separate namespaces share one process.
    by_namespace = {}
    for seed in range(60):
        ontology = parse_ontology(generate_axioms(seed))
        if (oracle_result := oracle.query_ontology(ontology, classify=True)) and oracle_result.consistent:
            by_namespace[f"{NAMESPACE}{seed}/"] = (ontology, oracle_result)
    axioms = [
        replace_namespace(axiom, prefix) for prefix, (ontology, _) in by_namespace.items() for axiom in ontology.axioms
    ]
    iris = [
        replace_namespace(entity.iri, prefix)
        for prefix, (ontology, _) in by_namespace.items()
        for entity in ontology.entities
    ]
    expected_unsatisfiable = {
        replace_namespace(iri, prefix)
        for prefix, (_, oracle_result) in by_namespace.items()
        for iri in oracle_result.unsatisfiable
    }
    expected_subsumptions = {
        (replace_namespace(subject, prefix), replace_namespace(parent, prefix))
        for prefix, (_, oracle_result) in by_namespace.items()
        for subject, parent in oracle_result.entailed
    }
    result = classify_el_axioms(axioms, {iri: index for index, iri in enumerate(iris)}, 60, lambda: None)
    assert set() < {iris[index] for index in result.unsatisfiable} <= expected_unsatisfiable
    assert (
        set()
        < {
            (iris[subject], iris[parent])
            for subject, parent in result.subsumptions
            if iris[subject] not in expected_unsatisfiable
        }
        <= expected_subsumptions
    )


def replace_namespace(term, prefix):
    if isinstance(term, Construct):
        return Construct(term.kind, tuple(replace_namespace(arg, prefix) for arg in term.args))
    return term.replace(NAMESPACE, prefix) if isinstance(term, str) else term
