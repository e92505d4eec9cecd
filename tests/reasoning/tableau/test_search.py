import pytest

from ontosub.reasoning.tableau import Budget, Rules, StepLimitError, Tableau
from tests.reasoning.ontologies import NAMESPACE, parse_ontology


def is_refuted(axioms, seconds=2):
    rules = Rules(parse_ontology(axioms))
    return Tableau(rules, Budget(seconds)).find_refutation(rules.get_class(NAMESPACE + "A")) is not None


@pytest.mark.parametrize(
    ("axioms", "expected"),
    [
        ("Sub(A Some(r A))", False),
        ("Sub(A Some(r B)) Sub(B Some(r A)) Sub(B Only(Inverse(r) Not(A)))", True),
        ("Sub(A Min(1000 r B)) Sub(A Max(3 r Thing))", True),
        ("Sub(A Min(1000 r B)) Sub(A Max(3 r C))", False),
        ("Sub(A ObjectExactCardinality(3000000000 r B))", False),
        ("Sub(A Some(r Some(Inverse(r) Not(A)))) InverseFunctionalObjectProperty(r)", True),
        # Each neighbour hands a role back, which only then makes their number matter.
        (
            "Sub(A Min(2 Inverse(r) Some(p Thing))) FunctionalObjectProperty(r) "
            "SubObjectPropertyOf(p r) SymmetricObjectProperty(p)",
            True,
        ),
        ("Sub(A Some(r Some(s B))) Sub(A Only(t Not(B))) SubObjectPropertyOf(Chain(r s) t)", True),
        (
            "Sub(A Only(r A)) Sub(A Some(r A)) SubObjectPropertyOf(Chain(s s) r) SubObjectPropertyOf(Chain(r r) s)",
            False,
        ),
    ],
)
def test_satisfiability_matches_expected_value(axioms, expected):
    assert is_refuted(axioms) == expected


def test_a_contradiction_is_found_at_the_end_of_a_long_chain_of_parts():
    parts = " ".join(f"Sub(C{index} Some(r C{index + 1}))" for index in range(2_000))
    assert is_refuted(f"Sub(A Some(r C0)) {parts} Sub(C2000 Nothing)")


def test_aborted_query_caches_no_model():
    rules = Rules(parse_ontology("Sub(A Some(r Some(r Some(r Some(r B))))) Sub(B Nothing)"))
    tableau = Tableau(rules, Budget(0))
    tableau.budget.remaining = 90
    with pytest.raises(StepLimitError):
        tableau.find_refutation(rules.get_class(NAMESPACE + "A"))
    tableau.budget = Budget(1)
    assert tableau.find_refutation(rules.get_class(NAMESPACE + "A")) == []
