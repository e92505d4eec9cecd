import random
import sys
from collections import Counter
from pathlib import Path

import pytest
from msgspec import structs

from ontosub.formats import read
from ontosub.ontology import Edge, Entity, Ontology, build_construct
from ontosub.reasoning import ReasoningError, Status, check_together, classify, is_hermit_available, joint_check
from ontosub.reasoning.external.hermit import HermiT
from ontosub.reasoning.violation import Violation
from tests.reasoning.ontologies import NAMESPACE, XSD, generate_axioms, parse_edges, parse_ontology

FAULTS = Path(__file__).parents[1] / "faults"
SALAD_AXIOMS = "Apart(Meat Plant) Sub(Salad Some(has Tofu)) Sub(Vegan Only(has Plant)) Sub(Lunch Meal) Sub(A B) "
SALAD = parse_ontology(SALAD_AXIOMS + "Is(Plant i_kale)")
POLES = parse_ontology("Same(Pole ObjectOneOf(i_north i_south)) Sub(Tour Min(3 visits Town)) Sub(Odd Nothing) Sub(A B)")
needs_java = pytest.mark.skipif(not is_hermit_available(), reason="needs Java")


@pytest.fixture
def placeholder_java(tmp_path, monkeypatch):
    if sys.platform == "win32":
        pytest.skip("needs a shell script")
    (tmp_path / "java").write_text("#!/bin/sh\necho 'Unable to locate a Java Runtime.' >&2\nexit 1\n")
    (tmp_path / "java").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))


@pytest.fixture
def shared_jvm(oracle, monkeypatch):
    """Send HermiT's queries to the oracle's JVM, which is already running."""

    def find_violations(_, axioms):
        if (violations := oracle.find_violations(Ontology((), tuple(axioms)))) is None:
            raise joint_check.IncompleteRunError("failed")
        return {Violation(Status.CYCLE if len(iris) == 2 else Status.UNSATISFIABLE, iris) for iris in violations}

    monkeypatch.setattr(HermiT, "_classify_axioms", find_violations)
    monkeypatch.setattr(joint_check, "Rustdl", HermiT)


def test_compatible_edges_pass():
    check = check_together(SALAD, parse_edges("Salad<Vegan Tofu<Plant Salad<Lunch Salad<Meal Lunch<Meal Gone<Meal"))
    assert (check.ok, check.complete, check.gaps) == (True, True, ())
    assert check.summary[0].endswith("5.")
    assert "unknown or deprecated: 1" in check.summary[1]


def test_each_clash_names_its_edges_and_axioms_in_any_input_order():
    added_edges = parse_edges("Salad<Lunch Salad<Vegan Meal<A Tofu<Meat B<Lunch i_kale<Meat")
    check = check_together(SALAD, added_edges)
    assert check == check_together(SALAD, added_edges[::-1])
    assert [list(clash.edges) for clash in check.clashes] == [
        parse_edges("B<Lunch Meal<A"),
        parse_edges("Salad<Vegan Tofu<Meat"),
        parse_edges("i_kale<Meat"),
    ]
    assert [clash.message for clash in check.clashes] == [
        "Together, these 2 edges would close a cycle, making “Meal” and “A” equivalent: "
        "“Meal” is a subclass of “A” (accepted), “A” is a subclass of “B”, “B” is a subclass of "
        "“Lunch” (accepted), and “Lunch” is a subclass of “Meal”.",
        "Together, these 2 edges would make “Salad” unsatisfiable: “Salad” is a subclass of “Vegan” (accepted), "
        "every “Salad” is (“has” some “Tofu”), every “Vegan” is (“has” only “Plant”), "
        "“Tofu” is a subclass of “Meat” (accepted), and “Meat” and “Plant” are disjoint.",
        "This edge would make the ontology inconsistent: "
        "“i_kale” is an instance of “Meat” (accepted), “i_kale” is an instance of “Plant”, and “Meat” and "
        "“Plant” are disjoint.",
    ]
    assert set(check.clashes[2].axioms) == set(parse_ontology("Apart(Meat Plant) Is(Plant i_kale)").axioms)


def test_edges_that_jointly_make_two_defined_classes_equivalent_clash():
    ontology = parse_ontology("Same(Meal Some(has Food)) Same(Snack And(Meal Some(has Treat))) Sub(A B)")
    assert all(check_together(ontology, [edge]).ok for edge in parse_edges("B<Treat Food<A"))
    (clash,) = check_together(ontology, parse_edges("Food<A B<Treat")).clashes
    assert (clash.status, list(clash.edges)) == (Status.CYCLE, parse_edges("B<Treat Food<A"))
    assert "making “Snack” and “Meal” equivalent" in clash.message or "“Meal” and “Snack” equivalent" in clash.message


def test_classification_of_other_axioms_is_not_reused():
    after_removal = SALAD.without_edges(parse_edges("Lunch<Meal"))
    assert check_together(after_removal, parse_edges("Meal<Lunch"), classification=classify(SALAD)).ok


def test_check_that_no_reasoner_finishes_is_unchecked():
    check = check_together(SALAD, parse_edges("Salad<Vegan Tofu<Meat"), time_limit=0)
    assert not check.complete
    assert check.gaps == check.summary[-1:]
    assert all(part in check.gaps[0] for part in ("unchecked", "too hard", "HermiT", "rustdl did not finish"))


def test_dropped_axioms_make_the_check_incomplete():
    check = check_together(structs.replace(SALAD, dropped_axioms={"missing imports": 1}), parse_edges("Tofu<Plant"))
    assert not check.complete
    assert "unchecked: missing imports (1)" in check.gaps[0]


@pytest.mark.parametrize(
    "axioms",
    [
        "Sub(Tofu Food) Apart(Meat Plant) Sub(Salad Some(has Tofu))",
        "Same(Green Some(has Plant)) Is(Tofu i_cube) Fact(has i_lunch i_cube) Apart(Green Plant)",
        SALAD_AXIOMS + "Same(Pole ObjectOneOf(i_north i_south)) Sub(Odd DataMinCardinality(3 d xsd:boolean))",
    ],
)
def test_module_that_the_tableau_covers_starts_no_process(axioms, monkeypatch):
    monkeypatch.setattr("subprocess.Popen", None)
    check = check_together(parse_ontology(axioms), parse_edges("Tofu<Plant"))
    assert (check.ok, check.complete) == (True, True)


@pytest.mark.parametrize(
    ("path", "axiom_count"),
    [
        ("anonymous-individual-exact/o.ofn", 3),
        ("value-count-unnamed/o.ofn", 2),
        ("refuse-clashes-hides-gaps/date.ofn", 3),
        ("refuse-clashes-hides-gaps/defined-dt.ofn", 3),
        ("refuse-clashes-hides-gaps/length.ofn", 2),
    ],
)
def test_clash_beyond_the_tableau_is_found_and_justified(path, axiom_count, shared_jvm):
    edge = Edge("http://example.org/z#ChildTicket", "http://example.org/z#Ticket")
    check = check_together(read(FAULTS / path), [edge])
    assert [(clash.edges, len(clash.axioms)) for clash in check.clashes] == [((edge,), axiom_count)]
    assert check.complete


@needs_java
def test_hermit_reports_unsatisfiable_and_equivalent_classes():
    axioms = parse_ontology("Sub(A B) Sub(B A) Sub(C Nothing) Sub(Thing D) Sub(E A)").axioms
    assert HermiT(600, lambda: None).find_violations(axioms) == {
        Violation(Status.CYCLE, (NAMESPACE + "A", NAMESPACE + "B")),
        Violation(Status.UNSATISFIABLE, (NAMESPACE + "C",)),
    }


@needs_java
def test_datatype_outside_owl_2_is_unchecked():
    ontology = parse_ontology("Sub(A DataHasValue(d 2020-01-01^date)) Sub(B DataAllValuesFrom(d xsd:date))")
    assert "does not interpret the datatypes xsd:date" in check_together(ontology, parse_edges("A<B")).gaps[0]


def test_random_edge_sets_agree_with_hermit_on_the_whole_ontology(oracle, shared_jvm):
    counts = Counter()
    for seed in range(80):
        ontology, rng = (
            parse_ontology(generate_axioms(seed, seed % 4 > 0, seed % 4 > 1, seed % 4 > 2)),
            random.Random(seed),
        )
        if (old_violations := oracle.find_violations(ontology)) in (None, {()}):
            continue
        entity_count, class_count = len(ontology.entities), ontology.class_count
        added_edges = [ontology.edge(rng.randrange(entity_count), rng.randrange(class_count)) for _ in range(4)]
        check = check_together(ontology, added_edges)
        for clash in check.clashes:
            is_unsatisfiable = (clash.edges[0].subject,) in old_violations  # An asserted cycle is refused even then.
            assert is_unsatisfiable or oracle.find_violations(ontology, clash.edges) != old_violations, seed
            assert oracle.find_violations(Ontology((), clash.axioms), clash.edges) != set(), seed
            counts[clash.status] += 1
        remaining_edges = sorted(set(added_edges) - {clash.edges[-1] for clash in check.clashes})
        if check.complete:
            assert oracle.find_violations(ontology, remaining_edges) in (None, old_violations), seed
            counts["HermiT" in check.summary[-1]] += 1
    assert min(counts[key] for key in (Status.CYCLE, Status.UNSATISFIABLE, True, False)) > 5


def test_hermit_finds_what_depends_on_the_identity_of_individuals(shared_jvm):
    added_edges = parse_edges("A<Pole Town<A Tour<B")
    assert not check_together(POLES, added_edges, "builtin").complete
    for reasoner in ("auto", "hermit"):
        check = check_together(POLES, added_edges, reasoner)
        assert [clash.edges for clash in check.clashes] == [tuple(added_edges[:2])]
        assert "“Tour” unsatisfiable" in check.clashes[0].message
        assert check.complete


@needs_java
def test_hermit_accepts_spaces_in_iris_and_punning_and_reports_inconsistency():
    saw, tool, cuts = NAMESPACE + "hand saw>", NAMESPACE + "tool", NAMESPACE + "cuts"
    axioms = (
        build_construct("ClassAssertion", saw, saw),
        build_construct("SubClassOf", tool, build_construct("DataMinCardinality", 3, cuts, XSD + "boolean")),
    )
    entities = (Entity(saw, "class", "saw"), Entity(tool, "class", "tool"), Entity(saw, "individual", "saw"))
    (clash,) = check_together(Ontology(entities, axioms), [Edge(saw, tool)], time_limit=600).clashes
    assert clash.message.startswith("This edge would make the ontology inconsistent: ")
    assert set(clash.axioms) == set(axioms)


@needs_java
def test_ontology_that_hermit_rejects_keeps_the_built_in_result():
    ontology = parse_ontology(SALAD_AXIOMS + "TransitiveObjectProperty(has) Sub(Salad Max(1 has Meat))")
    check = check_together(ontology, parse_edges("Tofu<Meat Salad<Vegan"), "hermit")
    assert (len(check.clashes), check.complete) == (1, False)
    assert "HermiT failed" in check.gaps[0]


def test_requesting_hermit_with_a_placeholder_java_is_an_error(placeholder_java):
    with pytest.raises(ReasoningError, match="needs Java"):
        check_together(SALAD, [], "hermit")


def test_without_java_rustdl_completes_an_el_module(placeholder_java, monkeypatch):
    monkeypatch.setattr("ontosub.reasoning.tableau.search.STEPS_PER_QUERY", 0)
    ontology = parse_ontology("Same(Meal Some(has Food)) Same(Snack And(Meal Some(has Treat)))")
    check = check_together(ontology, parse_edges("Food<Treat"), time_limit=600)
    assert [(clash.status, len(clash.axioms)) for clash in check.clashes] == [(Status.CYCLE, 2)]
    assert check.complete
    assert check.summary[-1].startswith("rustdl checked")


def test_without_java_a_module_beyond_el_is_unchecked(placeholder_java):
    check = check_together(POLES, parse_edges("Tour<Pole"))
    assert not check.complete
    assert all(part in check.gaps[0] for part in ("unchecked", "needs Java", "rustdl is incomplete"))
