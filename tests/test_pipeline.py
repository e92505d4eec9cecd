import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import structs

import ontosub
from ontosub import Edge, OntoSubError, Settings, read, run
from ontosub.ontology import Annotation, Entity, Ontology, build_construct
from ontosub.suggestion import TIER_THRESHOLDS
from tests.conftest import ROOT
from tests.embeddings import synthetic

CASES = json.loads((ROOT / "tests" / "cases" / "expected.json").read_text(encoding="utf-8"))


def list_edges(result):
    return [suggestion.edge for suggestion in result.suggestions]


def test_public_names_are_importable():
    assert all(getattr(ontosub, name).__name__ == name for name in ontosub.__all__)


def test_sample_gaps_are_queued_in_score_order(sample_run):
    namespace = "https://example.org/house#"
    assert Edge(f"{namespace}BunkBed", f"{namespace}Bed") in list_edges(sample_run)
    assert Edge(f"{namespace}chippedMug", f"{namespace}Mug", "type") in list_edges(sample_run)
    assert Edge(f"{namespace}RobotVacuumCleaner", f"{namespace}VacuumCleaner") in list_edges(sample_run)
    scores = [suggestion.score for suggestion in sample_run.suggestions]
    assert scores == sorted(scores, reverse=True)
    (refinement,) = (s for s in sample_run.suggestions if s.edge == Edge(f"{namespace}LaundryRoom", f"{namespace}Room"))
    assert refinement.redundant == (f"{namespace}PartOfAHome",)


def test_same_input_and_seed_give_identical_suggestions(sample_run, sample_path):
    assert run(read(sample_path)).suggestions == sample_run.suggestions


def test_suggestions_do_not_depend_on_the_file_format(data):
    first, *others = (
        run(read(data / "formats" / name)).suggestions
        for name in ("symp.obo", "symp.owl", "symp.json", "symp-edit.owl")
    )
    assert first
    assert all(other == first for other in others)


@pytest.mark.parametrize(
    "name", [name for name, expected in CASES.items() if "error" not in expected and "/" not in name]
)
def test_every_readable_case_can_be_ranked(cases, name):
    ontology = read(cases / name)
    ranked = {edge.subject for edge in list_edges(run(ontology, Settings(unfiltered=True)))}
    assert ranked
    assert ranked <= {entity.iri for entity in ontology.entities}


def test_flat_list_gets_parents_from_labels():
    foods = synthetic.build_food_ontology()
    queued = list_edges(run(structs.replace(foods, axioms=()), Settings(per_entity=1)))
    assert {edge.to_axiom() for edge in queued} == set(foods.axioms)


def test_uninformative_classes_get_weak_guesses_outside_the_queue():
    ontology = Ontology(tuple(Entity(f"urn:x:{number:02}", "class", f"{number:02}") for number in range(60)))
    result = run(ontology)
    assert result.suggestions == []
    assert all(result.parents_of(entity)[0].weak for entity in range(60))


def test_imported_terms_are_parents_but_not_subjects():
    foods = synthetic.build_food_ontology().without_edges([Edge("plum cake", "cake"), Edge("plum soup", "soup")])
    entities = tuple(structs.replace(entity, own=entity.iri == "plum cake") for entity in foods.entities)
    assert list_edges(run(structs.replace(foods, entities=entities))) == [Edge("plum cake", "cake")]


def test_punned_individuals_are_subjects_only_if_one_has_a_type():
    def list_typed_subjects(*types):
        punned = synthetic.build_ontology(
            synthetic.build_food_ontology().class_ids,
            [*synthetic.build_food_ontology().axioms, *types],
            ["plum cake", "plum soup", "x"],
        )
        result = run(punned)
        return {iri for iri, entity in punned.individual_ids.items() if result.parents_of(entity)}

    assert list_typed_subjects() == {"x"}
    assert list_typed_subjects(Edge("plum cake", "cake", "type").to_axiom()) >= {"x", "plum soup"}


def test_inferred_edge_appears_only_when_unfiltered():
    inferred = Edge("plum cake", "cake")
    foods = synthetic.build_food_ontology().without_edges([inferred])
    defined = build_construct(
        "EquivalentClasses",
        "plum cake",
        build_construct("ObjectIntersectionOf", "cake", synthetic.build_existential("of", "x")),
    )
    foods = structs.replace(foods, axioms=(*foods.axioms, defined))
    assert inferred not in list_edges(run(foods))
    assert inferred in list_edges(run(foods, Settings(unfiltered=True, per_entity=50)))


@settings(max_examples=15)
@given(
    st.lists(st.text("ab 中-", max_size=5), min_size=1, max_size=7),
    st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)), max_size=9),
    st.integers(0, 3),
)
def test_random_graphs_get_no_entailed_cyclic_or_symmetric_suggestions(labels, pairs, individuals):
    entities = [Entity(f"urn:{i}", "class", label) for i, label in enumerate(labels)]
    entities += [Entity(f"urn:thing:{i}", "individual", "ab") for i in range(individuals)]
    ontology = Ontology(
        tuple(entities),
        tuple({synthetic.build_subsumption(f"urn:{s}", f"urn:{p}"): None for s, p in pairs if max(s, p) < len(labels)}),
    )
    result = run(ontology)
    for subject, parent in map(ontology.get_endpoint_ids, list_edges(result)):
        assert parent not in ontology.hierarchy.get_ancestors(subject) | ontology.hierarchy.get_descendants(subject) | {
            subject
        }
    assert all(map(result.parents_of, ontology.individual_ids.values()))
    assert not {(e.subject, e.parent) for e in list_edges(result)} & {(e.parent, e.subject) for e in list_edges(result)}


def test_ontology_without_classes_raises_an_error():
    with pytest.raises(OntoSubError, match="no classes"):
        run(synthetic.build_ontology([], individuals=["thing"]))


def test_excluded_edges_are_not_suggested():
    missing = [Edge("plum cake", "cake"), Edge("plum soup", "soup")]
    foods = structs.replace(
        synthetic.build_food_ontology().without_edges(missing),
        annotations=(Annotation("plum cake", "urn:excluded_subClassOf", "cake", is_iri=True),),
    )
    assert set(missing) & set(list_edges(run(foods))) == {missing[1]}


def test_only_the_default_queue_has_tiers(sample_run):
    for suggestion in sample_run.suggestions:
        assert suggestion.tier == ("likely" if suggestion.score >= TIER_THRESHOLDS["likely"] else "possible")
        assert 0 < suggestion.tier_precision <= 1
    assert {suggestion.tier for suggestion in sample_run.suggestions} == {"likely", "possible"}
    for uncalibrated in (Settings(method="distance"), Settings(unfiltered=True)):
        assert {suggestion.tier for suggestion in run(sample_run.ontology, uncalibrated).suggestions} == {None}


@pytest.mark.parametrize(
    "path", ["labels-without-spaces/de.ttl", "labels-without-spaces/zh.ttl", "retired-by-branch/shop.ttl"]
)
def test_queue_is_exactly_the_three_gaps_in_any_language(path):
    queued = {
        (int(edge.subject[-3:]), int(edge.parent[-3:])) for edge in list_edges(run(read(ROOT / "tests/faults" / path)))
    }
    assert queued == {(13, 10), (21, 20), (45, 40)}


def test_retired_terms_get_no_guess_and_are_no_guess():
    result = run(read(ROOT / "tests/faults/retired-by-branch/shop.ttl"))
    labels = [entity.label.casefold() for entity in result.ontology.entities]
    retired = [i for i, label in enumerate(labels) if {"rusty", "retired", "obsolete"} & set(label.split())]
    assert len(retired) == 6
    assert [result.parents_of(i) + result.children_of(i) for i in retired] == [[]] * 6
