from collections import Counter

import numpy as np
import pytest
from msgspec import structs

from benchmarks.reasoning import sample_plausible_edges
from ontosub.formats import read
from ontosub.ontology import build_construct
from ontosub.ontology.axioms import to_functional_syntax
from ontosub.reasoning import Status, check_together, classify, screen
from ontosub.reasoning.tableau import NominalTableau, nominals
from tests.reasoning.ontologies import NAMESPACE, generate_axioms, parse_edges, parse_id_arrays, parse_ontology

BASE_AXIOMS = "Apart(Meat Plant) Sub(Tofu Thing) Sub(Spare Thing) "


def list_unrefuted_edges(classification):
    """Return every edge for which `Classification.statuses` is OK."""
    subjects, parents = np.indices(
        (len(classification.ontology.entities), classification.ontology.class_count)
    ).reshape(2, -1)
    is_ok = classification.statuses(subjects, parents) == Status.OK
    return subjects[is_ok], parents[is_ok]


@pytest.mark.parametrize(
    "axioms",
    [
        "Sub(Salad Some(has Tofu)) Sub(Salad Only(has Plant))",
        "Sub(Salad Some(has Tofu)) ObjectPropertyRange(has Plant)",
        "Sub(Salad Some(Inverse(in) Tofu)) ObjectPropertyDomain(in Plant)",
        "Sub(Salad Some(has Tofu)) Sub(Salad Some(has Plant)) FunctionalObjectProperty(has)",
        "Sub(Salad Some(has Tofu)) Sub(Salad Only(has Or(Nut Leaf))) Sub(Nut Plant) Sub(Leaf Plant)",
        "Sub(Salad Some(has Some(has Tofu))) Sub(Salad Only(has Plant)) TransitiveObjectProperty(has)",
        "Sub(Salad Min(3 has Tofu)) Sub(Salad Max(2 has Meat))",
        "Is(Some(has Tofu) i_box) Fact(in i_lunch i_box) Is(Only(in Only(has Plant)) i_lunch)",
        "Sub(Tofu DataHasValue(fat 3^integer)) Sub(Meat DataHasValue(fat 20^integer)) FunctionalDataProperty(fat)",
    ],
)
def test_finds_contradictions_that_the_hierarchy_does_not_show(axioms):
    ontology = parse_ontology(BASE_AXIOMS + axioms)
    classification, queue = classify(ontology), parse_id_arrays(ontology, "Tofu<Meat Tofu<Plant Spare<Meat")
    assert not classification.statuses(*queue).any()
    assert screen(classification, *queue).statuses.tolist() == [Status.UNSATISFIABLE, Status.OK, Status.OK]


def test_accepted_edges_propagate_through_definitions():
    ontology = parse_ontology(
        BASE_AXIOMS + "Sub(Salad Some(has Tofu)) Same(Green Some(has Plant)) Sub(Vegan Only(has Plant))"
    )
    classification, queue = classify(ontology), parse_id_arrays(ontology, "Salad<Green Green<Salad Salad<Vegan")
    assert screen(classification, *queue).statuses.tolist() == [0, 0, 0]
    assert screen(classification, *queue, parse_edges("Tofu<Plant")).statuses.tolist() == [
        Status.ENTAILED,
        Status.CYCLE,
        Status.OK,
    ]
    assert screen(classification, *queue, parse_edges("Tofu<Spare Spare<Meat")).statuses.tolist() == [
        0,
        0,
        Status.UNSATISFIABLE,
    ]


def test_class_under_an_enumeration_is_confining():
    ontology = parse_ontology(
        "Same(Pole ObjectOneOf(i_north i_south)) Sub(Tour Min(2 visits Town)) Is(Town i_oslo) Apart(Tour Town)"
    )
    screening = screen(classify(ontology), *parse_id_arrays(ontology, "Town<Pole i_oslo<Pole"))
    assert screening.statuses.tolist() == [Status.CONFINING, Status.OK]


@pytest.mark.parametrize(
    "axioms",
    [
        "Sub(Town ObjectOneOf(i_oslo i_rome)) Sub(Hub Min(3 near Town))",
        "Sub(Town ObjectHasValue(rules i_italy)) InverseFunctionalObjectProperty(rules) Sub(Hub Min(2 near Town))",
    ],
)
@pytest.mark.parametrize(("uses_nominals", "status"), [(True, Status.UNSATISFIABLE), (False, Status.CONFINING)])
def test_new_restriction_on_a_class_of_bounded_cardinality_is_not_ok(axioms, uses_nominals, status, monkeypatch):
    monkeypatch.setattr(NominalTableau, "is_applicable", lambda rules, budget: uses_nominals)
    ontology = parse_ontology(axioms + " Apart(Place Tour) Sub(Port Thing)")
    screening = screen(classify(ontology), *parse_id_arrays(ontology, "Town<Hub Town<Place Port<Place"))
    assert screening.statuses.tolist() == [status, Status.OK, Status.OK]


def test_edge_is_confining_if_nominal_reasoning_runs_out_of_steps(monkeypatch):
    monkeypatch.setattr(nominals, "_MAX_REFINEMENT_ROUNDS", 0)
    ontology = parse_ontology("Sub(Town ObjectOneOf(i_oslo i_rome)) Sub(Hub Min(3 near Town)) Sub(Port Place) Sub(A B)")
    screening = screen(classify(ontology), *parse_id_arrays(ontology, "Port<Hub Port<A"))
    assert screening.statuses.tolist() == [Status.CONFINING, Status.OK]


@pytest.mark.parametrize(
    ("axioms", "edge"),
    [
        ("Sub(Pair Min(2 has Plant)) Sub(Plant ObjectOneOf(i_a i_b))", "i_a<Meat"),
        (
            "Sub(Plant ObjectOneOf(i_a)) Sub(Dish Some(has Plant)) Is(Dish i_b) Sub(Tofu ObjectHasValue(r i_a))"
            " Sub(Grill Only(r Meat))",
            "Tofu<Grill",
        ),
        (
            "Sub(Tofu And(ObjectHasValue(r i_a) ObjectHasValue(s i_a) Only(r Plant))) Sub(Grill Only(s Meat))",
            "Tofu<Grill",
        ),
        ("Sub(Tofu ObjectHasValue(r i_a)) Sub(Pair Min(2 has Tofu)) Sub(Owner Max(1 Inverse(r) Thing))", "i_a<Owner"),
        ("Sub(Loop ObjectHasSelf(r)) Sub(Tofu Only(r Meat)) Sub(Tofu Plant)", "Tofu<Loop"),
        ("Sub(Loop ObjectHasSelf(r)) Sub(Tofu And(Plant Some(r Meat))) FunctionalObjectProperty(r)", "Tofu<Loop"),
        ("Sub(Loop ObjectHasSelf(r)) InverseFunctionalObjectProperty(r) Sub(Pair Min(2 r Tofu))", "Tofu<Loop"),
        ("ReflexiveObjectProperty(r) Sub(Tofu Only(r Meat))", "Tofu<Plant"),
        ("IrreflexiveObjectProperty(r) Sub(Local ObjectHasValue(r i_a))", "i_a<Local"),
        ("Fact(r i_a i_a) Sub(Other Not(ObjectHasSelf(r)))", "i_a<Other"),
        ("AsymmetricObjectProperty(r) Fact(r i_a i_b) Sub(Local ObjectHasValue(r i_a))", "i_b<Local"),
        (
            "DisjointObjectProperties(r s) Sub(Tofu ObjectHasValue(r i_a)) Sub(Local ObjectHasValue(s i_a))",
            "Tofu<Local",
        ),
        (
            "DisjointObjectProperties(r s) SubObjectPropertyOf(r t) SubObjectPropertyOf(s t)"
            " FunctionalObjectProperty(t) Sub(Tofu Some(r Thing)) Sub(Local Some(s Thing))",
            "Tofu<Local",
        ),
    ],
)
def test_finds_contradictions_through_nominals_self_restrictions_and_disjoint_properties(axioms, edge, oracle):
    ontology = parse_ontology(BASE_AXIOMS + axioms)
    assert oracle.causes_contradiction(ontology, parse_edges(edge), oracle.query_ontology(ontology))
    screening = screen(classify(ontology), *parse_id_arrays(ontology, f"{edge} Spare<Meat"))
    assert screening.statuses.tolist() == [Status.UNSATISFIABLE, Status.OK]


def test_finds_a_cycle_through_nominals():
    ontology = parse_ontology("Sub(Pole ObjectOneOf(i_a i_b)) Is(Min(2 r And(Pole Cold)) i_c)")
    assert screen(classify(ontology), *parse_id_arrays(ontology, "Cold<Pole")).statuses.tolist() == [Status.CYCLE]


def test_individuals_with_equal_keys_are_merged_if_both_are_in_the_key_class():
    ontology = parse_ontology(
        BASE_AXIOMS
        + "Is(And(Meat Item) i_a) Is(Plant i_b) Is(Plant i_c) Fact(id i_a i_x) Fact(id i_b i_x) Fact(id i_c i_y)"
    )
    key = build_construct("HasKey", NAMESPACE + "Item", build_construct("", NAMESPACE + "id"), build_construct(""))
    ontology = structs.replace(ontology, axioms=(*ontology.axioms, key))
    screening = screen(classify(ontology), *parse_id_arrays(ontology, "i_b<Item Plant<Item i_c<Item"))
    assert screening.statuses.tolist() == [Status.UNSATISFIABLE, Status.UNSATISFIABLE, Status.OK]


@pytest.mark.parametrize("name", ["gistCore.ttl", "stato-1.3.owl"])
def test_plausible_edges_of_files_with_nominals_are_decided(data, name):
    classification = classify(read(data / "formats" / name))
    subjects, parents = sample_plausible_edges(classification, 40, np.random.default_rng(0))
    screening, axioms = (
        screen(classification, subjects, parents),
        map(to_functional_syntax, classification.ontology.axioms),
    )
    enumerations = " ".join(axiom for axiom in axioms if axiom.startswith("Equivalent") and "ObjectOneOf" in axiom)
    assert (screening.statuses == Status.OK).mean() > 0.9
    for parent in parents[screening.statuses == Status.CONFINING]:
        assert f"<{classification.ontology.entities[parent].iri}>" in enumerations
    assert not screening.undecided.any()


def test_wine_is_fully_classified_and_its_edges_are_decided(data):
    wine = read(data / "formats" / "wine.rdf")
    classification, class_ids = (
        classify(wine),
        {iri.partition("/wine#")[2]: class_id for iri, class_id in wine.class_ids.items()},
    )
    screening = screen(
        classification,
        [class_ids["Zinfandel"], class_ids["IceWine"]],
        [class_ids["CaliforniaWine"], class_ids["DryWine"]],
    )
    assert classification.data.is_complete
    assert (screening.statuses.tolist(), screening.undecided.any()) == ([Status.OK, Status.UNSATISFIABLE], False)


def test_value_restriction_without_an_inverse_bound_is_not_confining():
    ontology = parse_ontology(
        "Sub(Town ObjectHasValue(in i_italy)) FunctionalObjectProperty(in) Sub(Hub Min(2 near Town))"
    )
    assert screen(classify(ontology), *parse_id_arrays(ontology, "Town<Hub")).statuses.tolist() == [Status.OK]


def test_edges_beyond_the_step_limit_are_reported_as_undecided():
    ontology = parse_ontology(BASE_AXIOMS + "Sub(Salad Some(has Tofu)) Sub(Salad Only(has Plant))")
    screening = screen(classify(ontology), *parse_id_arrays(ontology, "Tofu<Meat Meat<Plant"), time_limit=0)
    assert (screening.statuses.tolist(), screening.undecided.tolist()) == (
        [Status.OK, Status.UNSATISFIABLE],
        [True, False],
    )
    assert screening.summary[0].startswith("1 of 2 edges were too hard")


def test_agrees_with_hermit_on_a_sample_of_the_possible_edges_of_pizza(oracle, pizza):
    classification, baseline = classify(pizza), oracle.query_ontology(pizza)
    queue = np.random.default_rng(0).choice(np.transpose(list_unrefuted_edges(classification)), 50, replace=False)
    screening = screen(classification, *queue.T)
    assert not screening.undecided.any()
    passed_edges, refused_edges = (
        [pizza.edge(*pair) for pair in queue[screening.statuses == status]]
        for status in (Status.OK, Status.UNSATISFIABLE)
    )
    assert min(len(passed_edges), len(refused_edges)) >= 4
    for edge in refused_edges[:4]:
        assert oracle.causes_contradiction(pizza, [edge], baseline), edge
    # Edges that are safe together are safe alone, which saves most HermiT queries.
    while passed_edges:
        clashing_edges = {
            clash.edges[-1]
            for clash in check_together(pizza, passed_edges, "builtin", classification=classification).clashes
        }
        compatible_edges = [edge for edge in passed_edges if edge not in clashing_edges]
        assert compatible_edges
        assert oracle.causes_contradiction(pizza, compatible_edges, baseline) is False, compatible_edges
        passed_edges = [edge for edge in passed_edges if edge not in compatible_edges]


@pytest.mark.parametrize("individuals", [False, True])
def test_agrees_with_hermit_on_generated_ontologies(oracle, individuals):
    counts = Counter()
    for seed in range(24):
        ontology = parse_ontology(generate_axioms(seed, individuals))
        classification, baseline = classify(ontology), oracle.query_ontology(ontology)
        if not baseline or not baseline.consistent:
            continue
        queue, old_violations = list_unrefuted_edges(classification), oracle.find_violations(ontology)
        for subject, parent, status in zip(*queue, screen(classification, *queue).statuses, strict=True):
            edge = ontology.edge(subject, parent)
            if None not in (old_violations, violations := oracle.find_violations(ontology, [edge])):
                new_violations = violations - old_violations
                assert (status != Status.OK) == bool(new_violations), (seed, edge)
                assert status != Status.UNSATISFIABLE or min(map(len, new_violations)) < 2, (seed, edge)
                counts[status] += 1
    assert min(counts[Status.OK], counts[Status.CYCLE], counts[Status.UNSATISFIABLE]) > 3


def test_an_edge_that_makes_two_other_classes_equivalent_is_cyclic():
    ontology = parse_ontology("Same(Meal Some(has Food)) Same(Snack And(Meal Some(has Treat))) Sub(Spare Thing)")
    screening = screen(classify(ontology), *parse_id_arrays(ontology, "Food<Treat Treat<Food Spare<Treat"))
    assert screening.statuses.tolist() == [Status.CYCLE, Status.OK, Status.OK]


@pytest.mark.parametrize(
    ("properties", "seeds"),
    [(False, [1060, 1139, 1215, 1339, 1393, 1504, 10114]), (True, [3103, 3239, 40082, 40182, 40228])],
)
def test_passes_no_unsafe_edge_of_generated_ontologies_with_nominals(oracle, properties, seeds):
    passed_edges = 0
    for seed in [*seeds, *range(10)]:
        ontology = parse_ontology(generate_axioms(seed, True, True, properties))
        classification, baseline = classify(ontology), oracle.query_ontology(ontology, classify=True)
        if not baseline or not baseline.consistent or classification.is_mostly_unsatisfiable:
            continue
        queue = list_unrefuted_edges(classification)
        for subject, parent, status in zip(*queue, screen(classification, *queue).statuses, strict=True):
            edge = ontology.edge(subject, parent)
            if status == Status.UNSATISFIABLE:
                assert oracle.causes_contradiction(ontology, [edge], baseline) is not False, (seed, edge)
            elif status == Status.OK:
                assert not oracle.causes_contradiction(ontology, [edge], baseline), (seed, edge)
                assert (edge.parent, edge.subject) not in baseline.entailed, (seed, edge)
                passed_edges += 1
    assert passed_edges > 100
