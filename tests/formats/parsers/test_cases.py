"""The files with known values, and the same ontology in every format."""

import json
from pathlib import Path

import pytest

from ontosub.formats import ReadError, from_owlready, read
from ontosub.formats.parsers.grammar import AXIOM_SHAPES
from ontosub.ontology.summary import summarize_ontology
from tests.formats.parsers.owlapi_conversion import EXTENSIONS, convert_files
from tests.formats.parsers.snippets import BASE_EXTENSIONS, get_model

TEST_DIRECTORY = Path(__file__).parent
EXPECTED = json.loads((TEST_DIRECTORY.parents[1] / "cases" / "expected.json").read_text("utf-8"))


@pytest.mark.parametrize("name", EXPECTED)
def test_case_has_expected_values(cases, name):
    expected = EXPECTED[name]
    if "error" in expected:
        with pytest.raises(ReadError, match=expected["error"]):
            read(cases / name)
        return
    summary = summarize_ontology(read(cases / name))
    for count in ("classes", "subsumptions", "individuals"):
        assert getattr(summary, count) == expected[count]
    for extension, label in expected["labels"].items():
        assert [actual_label for iri, actual_label in summary.labels.items() if iri.endswith(extension)] == [label]


def test_real_file_subsumption_counts_match_owlapi(data):
    expected = json.loads((data / "formats" / "expected.json").read_text("utf-8"))
    assert {
        name: {"subsumptions": summarize_ontology(read(data / "formats" / name)).subsumptions} for name in expected
    } == expected


@pytest.mark.parametrize("extension", BASE_EXTENSIONS)
def test_every_format_gives_the_same_model(cases, extension):
    expected = get_model(read(cases / "formats" / "base.ofn"))
    if extension == "obographs.json":
        expected["axioms"] = tuple(axiom for axiom in expected["axioms"] if axiom.kind != "DisjointClasses")
    assert get_model(read(cases / "formats" / f"base.{extension}")) == expected


@pytest.mark.parametrize("name", ["symp.owl", "symp.json", "symp-edit.owl"])
def test_real_release_has_one_model_in_four_formats(data, name):
    assert get_model(read(data / "formats" / name)) == get_model(read(data / "formats" / "symp.obo"))


def test_all_constructs_fixture_covers_every_axiom_kind():
    assert {axiom.kind for axiom in read(TEST_DIRECTORY / "all_constructs.ofn").axioms} == set(AXIOM_SHAPES)


def assert_equal_after_conversion(conversions, directory):
    pairs = [
        (source, directory / f"{source.name}.{extension}")
        for source, extensions in conversions.items()
        for extension in extensions
    ]
    convert_files(pairs)
    for source, target in pairs:
        expected = get_model(read(source))
        if target.suffix == ".omn":  # OWLAPI's Manchester writer drops general class axioms.
            expressible_axioms = (a for a in expected["axioms"] if a.kind != "SubClassOf" or isinstance(a.args[0], str))
            expected["axioms"] = tuple(expressible_axioms)
        assert get_model(read(target)) == expected, target.name


def test_all_constructs_are_equal_after_owlapi_conversion(tmp_path):
    assert_equal_after_conversion(
        {TEST_DIRECTORY / "all_constructs.ofn": EXTENSIONS, TEST_DIRECTORY / "all_constructs.obo": ["ofn", "owl"]},
        tmp_path,
    )


def test_real_files_are_equal_after_owlapi_conversion(data, tmp_path):
    conversions = {"pizza.owl": EXTENSIONS, "gistCore.ttl": ["omn"], "wine.rdf": ["ofn"], "stato-1.3.owl": ["owl"]}
    assert_equal_after_conversion(
        {data / "formats" / name: extensions for name, extensions in conversions.items()}, tmp_path
    )


def test_from_owlready_includes_unsaved_edits_and_imports(cases):
    import owlready2

    world = owlready2.World()
    with (cases / "formats" / "base.rdfxml.owl").open("rb") as file:
        tools = world.get_ontology("http://example.org/tools").load(fileobj=file)
    assert get_model(from_owlready(tools)) == get_model(read(cases / "formats" / "base.ofn"))

    shop = world.get_ontology("http://example.org/shop#")
    shop.imported_ontologies.append(tools)
    with shop:
        type("Jigsaw", (world["http://example.org/EX_0000004"],), {})
    ontology = from_owlready(shop)
    jigsaw = ontology.class_ids["http://example.org/shop#Jigsaw"]
    assert [ontology.entities[parent].label for parent in ontology.hierarchy.get_parents(jigsaw)] == ["saw"]
    assert [entity.label for entity in ontology.entities if entity.own] == ["Jigsaw"]
    assert ontology.warnings == ()


@pytest.mark.parametrize("extension", BASE_EXTENSIONS)
def test_progress_is_monotonic_and_can_cancel(cases, extension):
    path, fractions = cases / "formats" / f"base.{extension}", []
    read(path, progress=lambda stage, fraction: fractions.append(fraction))
    assert fractions == sorted(fractions) and fractions[0] >= 0 and fractions[-1] == 1

    def raise_interrupt(stage, fraction):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        read(path, progress=raise_interrupt)
