"""KGCL output, checked by the reference parser, which OAK also uses."""

import pytest
from kgcl_schema.grammar.parser import parse

from ontosub.export import Change
from ontosub.formats import read
from ontosub.formats.writers import ExportError, find_kgcl_failures, write_kgcl
from ontosub.ontology import Edge, RemoveAxiom
from tests.formats.writers.tool_ontology import FAULTS_DIRECTORY, PROVENANCE, convert_changes, create_upload

NAMESPACE = "http://example.org/t#"
A, B, C = (NAMESPACE + name for name in "ABC")
ONTOLOGY = read(create_upload(f"Prefix(:=<{NAMESPACE}>) Prefix(t:=<{NAMESPACE}>) Ontology(SubClassOf(:B :A))"))


def parse_commands(ontology, *changes):
    commands = parse(write_kgcl(ontology, convert_changes(*changes)))
    assert {command.predicate for command in commands} == {"rdfs:subClassOf"}
    return [(type(command).__name__, command.subject, command.object) for command in commands]


def test_replacement_is_a_creation_and_a_deletion_with_the_named_prefix():
    changes = Change(Edge(C, B), (A,), **PROVENANCE), RemoveAxiom(Edge(B, A).to_axiom())
    expected = [("RemoveUnder", "t:B", "t:A"), ("PlaceUnder", "t:C", "t:B"), ("RemoveUnder", "t:C", "t:A")]
    assert parse_commands(ONTOLOGY, *changes) == parse_commands(ONTOLOGY, *reversed(changes)) == expected


@pytest.mark.parametrize("header", ["", "idspace: GO http://example.org/GO_\n"])
@pytest.mark.parametrize("id_format", ["GO:{}", "NCIT:C{}", "SHOP_TL:000001{}"])
def test_obo_term_is_written_with_its_id(header, id_format):
    parent, subject = id_format.format(1), id_format.format(2)
    ontology = read(create_upload(f"{header}[Term]\nid: {parent}\n\n[Term]\nid: {subject}\n"))
    assert parse_commands(ontology, ontology.edge(1, 0)) == [("PlaceUnder", subject, parent)]


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("kgcl-own-iris/kgcl-own-iris.ttl", "declare a named prefix for http://example.org/t#"),
        ("robot-iris/export-no-base.ttl", "need a CURIE"),
        ("obo-underscore-id/obo-underscore-id.obo", "need a CURIE"),
    ],
)
def test_term_without_a_curie_is_refused(path, message):
    ontology = read(FAULTS_DIRECTORY / path)
    with pytest.raises(ExportError, match=message):
        write_kgcl(ontology, convert_changes(ontology.edge(1, 0)))


@pytest.mark.parametrize(
    ("edge", "message"), [(Edge(C, B, "type"), "rdf:type"), (Edge(C, NAMESPACE + "bow-saw"), "only ASCII letters")]
)
def test_unsupported_addition_fails_with_the_removal_that_depends_on_it(edge, message):
    addition, removal = convert_changes(Change(edge, (A,)))
    failures = find_kgcl_failures(ONTOLOGY, [addition, removal, *convert_changes(Edge(C, B))])
    assert [failure.change for failure in failures] == [addition, removal]
    assert message in failures[0].cause
