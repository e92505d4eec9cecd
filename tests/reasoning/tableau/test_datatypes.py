from itertools import product

from ontosub.reasoning import classify
from tests.reasoning.ontologies import parse_ontology

# xsd:double is missing because this HermiT lets it contain strings and booleans.
RANGES = [
    "xsd:integer",
    "xsd:decimal",
    "xsd:byte",
    "xsd:string",
    "DataOneOf(5^integer)",
    "DataOneOf(5.0^decimal)",
    "DataOneOf(5^string)",
    "DataOneOf(5^double 400^int)",
    "DataOneOf(true^boolean)",
    "DataOneOf(1^boolean)",
    "DatatypeRestriction(xsd:integer xsd:minExclusive 4^integer xsd:maxExclusive 6^integer)",
    "DatatypeRestriction(xsd:decimal xsd:minInclusive 5.5^decimal xsd:maxExclusive 7^integer)",
    "DatatypeRestriction(xsd:integer xsd:minInclusive 400^integer)",
]


def test_disjointness_of_data_ranges_agrees_with_hermit(oracle):
    pairs = enumerate(product(RANGES, RANGES))
    axioms = [
        f"Sub(C{index} And(DataSomeValuesFrom(d {first}) DataAllValuesFrom(d {second})))"
        for index, (first, second) in pairs
    ]
    ontology = parse_ontology(" ".join(axioms))
    actual = {ontology.entities[entity].iri for entity in classify(ontology).unsatisfiable}
    assert actual == oracle.query_ontology(ontology).unsatisfiable


def test_data_value_entails_subsumption_by_a_range_restriction():
    ontology = parse_ontology(
        f"Same(Rich DataSomeValuesFrom(kcal {RANGES[-1]})) "
        "Sub(Cake DataHasValue(kcal 400^int)) Sub(Kale DataHasValue(kcal 399^int)) Sub(Fog DataHasValue(kcal lots^int))"
    )
    assert [ontology.entities[subject].label for subject in classify(ontology).inferred.edges[0]] == ["Cake"]
