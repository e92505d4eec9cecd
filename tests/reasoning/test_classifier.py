import tempfile

import numpy as np
import pytest
from msgspec import structs

from ontosub.formats import read
from ontosub.reasoning import Status, classifier, classify
from ontosub.reasoning.external.process import IncompleteRunError
from tests.reasoning.ontologies import format_edges, generate_axioms, parse_id_arrays, parse_ontology

CUTTERS = "Same(Cutter And(Tool Some(has Edge))) Sub(Saw Tool) Sub(Saw Some(has Teeth)) Sub(Teeth Edge) Sub(Jigsaw Saw)"


def collect_entailed_pairs(classification):
    """Every entailed pair of IRIs whose subject is satisfiable."""
    ontology = classification.ontology
    subjects, parents = np.indices((len(ontology.entities), ontology.class_count)).reshape(2, -1)
    is_entailed = (classification.statuses(subjects, parents) == Status.ENTAILED) & ~classification.unsatisfiable_mask[
        subjects
    ]
    return {
        (ontology.entities[subject].iri, ontology.entities[parent].iri)
        for subject, parent in zip(subjects[is_entailed], parents[is_entailed], strict=True)
    }


def collect_unsatisfiable_iris(classification):
    return {classification.ontology.entities[entity].iri for entity in classification.unsatisfiable}


@pytest.mark.parametrize(
    ("axioms", "inferred"),
    [
        (CUTTERS, {"Cutter<Tool", "Saw<Cutter"}),
        ("Same(Cutlery Or(Fork Spoon))", {"Fork<Cutlery", "Spoon<Cutlery"}),
        ("Same(Spanner Wrench) Sub(Wrench Tool) Sub(Ring Spanner)", {"Spanner<Tool"}),
        ("Same(Spanner Wrench) Sub(Ring And(Wrench Spanner))", {"Ring<Spanner"}),
        ("Sub(A B) Sub(B A) Sub(C A)", set()),
        ("ObjectPropertyRange(cuts Material) Fact(cuts i_saw i_oak)", {"i_oak<Material"}),
        (
            "Is(Only(cuts Wood) i_saw) Fact(cuts i_saw i_oak) Fact(has i_shed i_oak) Sub(Some(has Wood) Store)",
            {"i_oak<Wood", "i_shed<Store"},
        ),
        ("Sub(Saw Old) Sub(Old Older) Sub(Older Tool)", {"Saw<Tool"}),
        ("Sub(Thing Any) Sub(B A)", {"A<Any"}),
        ("Apart(A B) Sub(Odd And(A B)) Sub(Odder Odd) Sub(C D) Sub(E F)", set()),
    ],
)
def test_inferred_edges_are_direct_new_and_acyclic(axioms, inferred):
    ontology = parse_ontology(axioms, deprecated=["Old", "Older"])
    classification = classify(ontology)
    assert format_edges(ontology, classification.inferred) == inferred
    assert format_edges(ontology, classification.hierarchy) == inferred | format_edges(ontology, ontology.hierarchy)


def test_agrees_with_hermit_on_pizza(oracle, pizza):
    classification, oracle_result = classify(pizza), oracle.query_ontology(pizza, classify=True)
    assert len(oracle_result.unsatisfiable) == 2
    assert (collect_unsatisfiable_iris(classification), collect_entailed_pairs(classification)) == (
        oracle_result.unsatisfiable,
        oracle_result.entailed,
    )


@pytest.mark.parametrize("individuals", [False, True])
def test_agrees_with_hermit_on_generated_ontologies(oracle, individuals):
    compared_count = 0
    for seed in range(200):
        ontology = parse_ontology(generate_axioms(seed, individuals))
        classification, oracle_result = classify(ontology), oracle.query_ontology(ontology, classify=True)
        if oracle_result and oracle_result.consistent:
            assert (collect_unsatisfiable_iris(classification), collect_entailed_pairs(classification)) == (
                oracle_result.unsatisfiable,
                oracle_result.entailed,
            ), seed
            compared_count += 1
        elif oracle_result:
            assert classification.unsatisfiable_mask.any(), seed
    assert compared_count > 80


def test_classification_is_sound_with_nominals(oracle):
    oracle_results = [
        (ontology, oracle.query_ontology(ontology, classify=True))
        for ontology in (parse_ontology(generate_axioms(seed, True, True)) for seed in range(100))
    ]
    consistent = [
        (classify(ontology), oracle_result)
        for ontology, oracle_result in oracle_results
        if oracle_result and oracle_result.consistent
    ]
    assert len(consistent) > 30
    for classification, oracle_result in consistent:
        assert collect_unsatisfiable_iris(classification) <= oracle_result.unsatisfiable
        assert {
            pair for pair in collect_entailed_pairs(classification) if pair[0] not in oracle_result.unsatisfiable
        } <= oracle_result.entailed


def test_finds_the_hierarchy_of_an_edit_file(data):
    ontology = read(data / "formats" / "eco-imports" / "eco-edit.owl")
    classification = classify(ontology)
    is_own = np.array([entity.own for entity in ontology.entities])
    assert is_own[classification.inferred.edges[0]].sum() > is_own[ontology.hierarchy.edges[0]].sum() / 2
    assert classification.data.is_complete


def test_primitive_ontology_needs_no_tableau(monkeypatch):
    monkeypatch.delattr(classifier, "Rules")
    classification = classify(
        parse_ontology("Sub(Saw Tool) Sub(Blade Some(partOf Saw)) TransitiveObjectProperty(partOf) Apart(Saw Blade)")
    )
    assert "exact" in classification.summary[0]


def test_unsatisfiability_propagates_through_existential_restrictions():
    ontology = parse_ontology("Apart(A B) Sub(Odd A) Sub(Odd B) Sub(Owner Some(has Odd)) Sub(C D)")
    assert "Already unsatisfiable: “Odd”, “Owner”." in classify(ontology).summary


def test_an_inconsistent_ontology_is_still_classified():
    ontology = parse_ontology(CUTTERS + " Apart(Tool Edge) Is(Saw i_odd) Is(Teeth i_odd)")
    classification = classify(ontology)
    assert format_edges(ontology, classification.inferred) == {"Cutter<Tool", "Saw<Cutter"}
    assert any("inconsistent" in sentence and "i_odd" in sentence for sentence in classification.summary)


def test_told_hierarchy_is_used_if_every_class_is_unsatisfiable():
    ontology = parse_ontology("Sub(Thing Some(r Nothing)) Sub(Saw Tool) Sub(Drill Thing)")
    classification = classify(ontology)
    assert classification.statuses(*parse_id_arrays(ontology, "Drill<Tool Saw<Tool Tool<Saw")).tolist() == [0, 1, 2]
    assert "only against the stated hierarchy" in classification.summary[-1]


def test_rustdl_runs_after_the_step_limit(monkeypatch):
    monkeypatch.setattr(classifier, "_TIMEOUT_FACTOR", 1e12)
    ontology = parse_ontology(CUTTERS)
    classification = classify(ontology, time_limit=1e-9)
    assert format_edges(ontology, classification.inferred) == {"Cutter<Tool", "Saw<Cutter"}
    assert "reached its limit" in classification.summary[0]
    assert "rustdl added" in classification.summary[1]


def test_told_hierarchy_remains_if_rustdl_fails(monkeypatch):
    def raise_timeout(*_):
        raise IncompleteRunError("did not finish")

    monkeypatch.setattr(classifier, "classify_el_axioms", raise_timeout)
    ontology = parse_ontology(CUTTERS)
    classification = classify(ontology, time_limit=0)
    assert format_edges(ontology, classification.inferred) == {"Cutter<Tool"}
    assert classification.summary[1].startswith("rustdl did not finish")


@pytest.mark.parametrize("has_temporary_directory", [True, False])
def test_subprocess_gives_the_same_classification(has_temporary_directory, monkeypatch, tmp_path):
    literals = " Sub(Saw DataHasValue(teeth 3^integer)) Sub(Säge Min(2 r Saw)) Sub(Säge Max(1 r Tool)) "
    ontology = parse_ontology(CUTTERS + literals + generate_axioms(1, individuals=True))
    expected = classify(ontology).data
    assert expected.unsatisfiable_ids
    monkeypatch.setattr(classifier, "_MIN_AXIOMS_FOR_SUBPROCESS", 0)
    (tmp_path / "msgspec.py").write_text("raise SystemExit('a file in the working directory was imported')")
    monkeypatch.chdir(tmp_path)
    if has_temporary_directory:
        monkeypatch.delattr(classifier, "compute_subsumptions")
    else:
        monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "absent"))
    assert classify(ontology).data == expected


@pytest.mark.parametrize(
    ("axioms", "gap"),
    [
        ("IrreflexiveObjectProperty(has)", "IrreflexiveObjectProperty"),
        ("Sub(Saw DataMinCardinality(3 d xsd:boolean))", "number of their values"),
        ("Sub(Saw Some(bottomObjectProperty Tool))", "top and bottom properties"),
        ("Sub(Saw Only(topObjectProperty Tool))", "top and bottom properties"),
        ("TransitiveObjectProperty(r) Sub(Saw Max(1 r Tool))", "OWL 2 DL forbids"),
        ("SubObjectPropertyOf(Chain(s s) r) SubObjectPropertyOf(Chain(r r) s) Sub(A Only(r B))", "OWL 2 DL forbids"),
    ],
)
def test_summary_names_partly_supported_constructs(axioms, gap):
    assert gap in " ".join(classify(parse_ontology(axioms)).summary)


@pytest.mark.parametrize("axioms", ["Sub(Saw Tool)", CUTTERS])
def test_summary_names_dropped_axioms(axioms):
    summary = " ".join(classify(structs.replace(parse_ontology(axioms), dropped_axioms={"SWRL rules": 2})).summary)
    assert "unchecked: SWRL rules (2)" in summary
    assert "exact" not in summary


@pytest.mark.parametrize("min_axiom_count", [0, 20_000])
def test_progress_callback_cancels_classification(min_axiom_count, monkeypatch):
    monkeypatch.setattr(classifier, "_MIN_AXIOMS_FOR_SUBPROCESS", min_axiom_count)

    def cancel_once_started(stage, fraction):
        if fraction:
            raise KeyboardInterrupt

    chain = " ".join(f"Sub(C{index + 1} C{index}) Sub(C{index} Only(r C{index}))" for index in range(1_000))
    with pytest.raises(KeyboardInterrupt):
        classify(parse_ontology(chain), progress=cancel_once_started)
