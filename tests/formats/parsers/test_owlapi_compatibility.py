"""Ordinary files that OWLAPI reads, with the values that it reports."""

import json
import re
from pathlib import Path

import pytest

from ontosub.formats import ReadError, read
from tests.formats.parsers.owlapi_conversion import convert_files
from tests.formats.parsers.snippets import (
    EX,
    OBO,
    build_omn,
    build_turtle,
    build_upload,
    format_axioms,
    get_local_names,
    get_model,
    read_snippet,
)

FAULTS = Path(__file__).parents[2] / "faults"
MANCHESTER_FRAMES = [
    "Class: C SubClassOf: r onlysome [A, B or A], r ONLYSOME A",
    "CLASS: C subclassof: A Or NOT B, r MIN 1 A, A THAT r SELF, INVERSE r Some A * a comment",
    "Class: 'saw' SubClassOf: A Class: :'x,(y)' SubClassOf: 'saw'",
    "Class: string SubClassOf: A Class: float SubClassOf: string, r some string",
    "Class: Value Class: Or SubClassOf: Value, r some Value, r VALUE 7, {7} Individual: 7 Facts: NOT r 7",
    "ObjectProperty: s Characteristics: AntiSymmetric",
]


def test_manchester_extensions_are_parsed_as_by_owlapi(tmp_path):
    paths = [tmp_path / f"{index}.omn" for index in range(len(MANCHESTER_FRAMES))]
    for path, frames in zip(paths, MANCHESTER_FRAMES, strict=True):
        path.write_text(f"Prefix: : <{EX}>\nOntology: <urn:t>\nObjectProperty: r\nClass: A\nClass: B\n{frames}\n")
    paths += sorted((FAULTS / "manchester").iterdir())
    pairs = [(path, tmp_path / f"{path.stem}.owx") for path in paths]
    convert_files(pairs)
    for source, target in pairs:
        assert read(source).axioms and get_model(read(source)) == get_model(read(target)), source.name


def test_manchester_bare_name_is_a_class_or_a_datatype_by_position():
    ontology = read_snippet(build_omn("DataProperty: d Class: float SubClassOf: d some float"))
    assert ontology.axioms[0].args[0] == EX + "float"
    assert ontology.axioms[0].args[1].args[1] == "http://www.w3.org/2001/XMLSchema#float"


@pytest.mark.parametrize(
    "frame", ["Class: A SubClassOf: B B", "Class: A SubClassOf: r min x", "Class: A SubClassOf: 'b'"]
)
def test_manchester_error_on_the_last_line_is_not_reported_as_truncation(frame):
    with pytest.raises(ReadError, match=r"line 2: (?!.*cut off)"):
        read_snippet(build_omn(frame))


def test_turtle_truncated_between_statements_gets_a_warning():
    assert (
        "may be cut off: it uses http://example.org/zoo#Mammal" in read(FAULTS / "cut-file-silent/cut.ttl").warnings[0]
    )


@pytest.mark.parametrize(
    ("name", "boundary"),
    [("gistCore.ttl", rb"\n\ngist:"), ("battery-reference.ttl", rb"\n\n\S"), ("schemaorg.nt.gz", rb"\n<")],
)
def test_real_triples_get_a_warning_only_if_truncated(data, name, boundary):
    text = build_upload({name: (data / "formats" / name).read_bytes()}).main.data
    assert "cut off" not in str(read_snippet(text).warnings)
    end = re.compile(boundary).search(text, len(text) // 4).start() + 1
    assert "may be cut off" in str(read_snippet(re.sub(rb"owl:imports", b"rdfs:seeAlso", text[:end])).warnings)


def test_manchester_truncated_between_frames_gets_a_warning():
    frames = "Class: Cat SubClassOf: Mammal\nClass: Dog SubClassOf: Mammal"
    assert "may be cut off" in read_snippet(build_omn(frames)).warnings[0]
    assert read_snippet(build_omn(frames + "\nClass: Mammal SubClassOf: obo:BFO_1")).warnings == ()


@pytest.mark.parametrize("last_line", ["is_a: EX:1", "is_a: EX:12", "is_a: EX:10 ! to", "is_a: other", 'def: "A saw."'])
def test_obo_without_a_final_newline_has_the_same_model(last_line):
    text = (FAULTS / "obo-no-final-newline/obo-no-final-newline.obo").read_text().replace("is_a: EX:1", last_line)
    assert get_model(read_snippet(text)) == get_model(read_snippet(text + "\n"))


def test_manchester_without_a_final_newline_has_the_same_model():
    text = build_omn("Class: Saws Class: Axe SubClassOf: Saw")
    assert get_model(read_snippet(text.rstrip())) == get_model(read_snippet(text))


@pytest.mark.parametrize("directory", ["catalog-next", "catalog-suffix"])
def test_catalog_entries_locate_the_import(directory):
    paths = (FAULTS / "catalogs" / directory).rglob("*.*")
    for source in (FAULTS / "catalogs" / directory / "main.ttl", build_upload({p.name: p.read_bytes() for p in paths})):
        ontology = read(source)
        assert (ontology.class_count, ontology.warnings) == (2, ())


def test_catalogs_may_refer_to_each_other():
    entries = '<nextCatalog catalog="catalog-v001.xml"/><delegateURI uriStartString="urn:" catalog="b.xml"/>'
    files = {
        "catalog-v001.xml": f"<catalog>{entries}</catalog>",
        "b.xml": f'<catalog>{entries}<system systemId="urn:b" uri="x.ttl"/></catalog>',
        "a.ttl": build_turtle("<urn:a> a owl:Ontology ; owl:imports <urn:b> . :A a owl:Class ."),
        "x.ttl": build_turtle(":B a owl:Class ."),
    }
    assert get_local_names(read(build_upload(files))) == {"A", "B"}


def test_malformed_catalog_gives_a_warning():
    warnings = read(FAULTS / "catalogs/catalog-broken/main.ttl").warnings
    assert warnings[-1].startswith("The catalog was ignored. catalog-v001.xml, line 1")


def test_obo_graphs_is_a_between_properties_is_a_subproperty_axiom():
    ontology = read(FAULTS / "obographs-property-is-a/obographs-property-is-a.json")
    assert get_local_names(ontology) == {"EX_1"} and format_axioms(ontology) == {"SubObjectPropertyOf(RO_1 RO_2)"}


def test_obo_id_with_an_underscore_has_the_iri_of_robot():
    ontology = read(FAULTS / "obo-underscore-id/obo-underscore-id.obo")
    assert format_axioms(ontology) == {"SubClassOf(EX_1 EX_#hand_tool)"} and not get_local_names(ontology, own=False)
    assert ontology.resolve_replacements(OBO + "EX_hand_tool") == (OBO + "EX_#hand_tool",)
    assert get_local_names(read_snippet(json.dumps({"graphs": [{"nodes": [{"id": "EX:a_b+", "type": "CLASS"}]}]}))) == {
        "EX_#a_b%2B"
    }


@pytest.mark.parametrize(
    ("name", "own", "imported_count", "own_count"),
    [
        ("underscore-prefix/shop_tl.ttl", None, 1, 31),
        ("underscore-prefix/shop_tl.ttl", ["SHOP_TL"], 1, 31),
        ("underscore-prefix/shop_tl.ttl", ["SHOP"], 31, 1),
        ("prefix-outside-obo/xfo.ttl", ["XFO"], 0, 31),
        ("second-own-idspace/wsh-edit.obo", None, 0, 34),
        ("second-own-idspace/wsh-edit.obo", ["WSH"], 3, 31),
        ("second-own-idspace/wsh-edit.obo", ["WSH,WSHX"], 0, 34),
    ],
)
def test_own_terms_are_selected_by_id_space(name, own, imported_count, own_count):
    ontology = read(FAULTS / name, own=own)
    assert (len(get_local_names(ontology, own=False)), len(get_local_names(ontology, own=True))) == (
        imported_count,
        own_count,
    )


def test_curie_in_an_annotation_resolves_to_an_id_space_outside_obo():
    iri = "http://example.org/XFO_0000001"
    ontology = read_snippet(
        build_turtle(f"<{iri}> a owl:Class . :B a owl:DeprecatedClass ; obo:IAO_0100001 'XFO:0000001' .")
    )
    assert ontology.deprecated == {EX + "B": (iri,)}
