"""The rules checked here are those of https://robot.obolibrary.org/template and of ROBOT's source code."""

import csv
import io

import pytest

from ontosub.export import Change
from ontosub.formats import read
from ontosub.formats.writers import ExportError, write_robot_template
from ontosub.ontology import Edge, RemoveAxiom
from tests.formats.writers.tool_ontology import (
    FAULTS_DIRECTORY,
    HAMMER,
    HAND_TOOL,
    MY_DRILL,
    ORCID,
    PART,
    PROVENANCE,
    SAW,
    convert_changes,
    create_upload,
    read_base_text,
)


def write_template(*changes, text=None):
    return write_robot_template(read(create_upload(text or read_base_text("turtle"))), convert_changes(*changes))


def parse_template(*changes, text=None):
    """Return the rows after the header. Like opencsv, the reader drops an unescaped backslash."""
    stream = io.StringIO(write_template(*changes, text=text))
    rows = list(csv.reader(stream, delimiter="\t", escapechar="\\", strict=True))
    assert all(rows[0]), "ROBOT needs a header for every column"
    assert len({len(row) for row in rows}) == 1
    return rows[1:]


def test_axiom_annotations_follow_the_axiom_and_labels_assert_nothing():
    assert parse_template(Change(Edge(SAW, HAMMER), **PROVENANCE)) == [
        ["ID", "SC %", ">AI dc:contributor", ">AT dc:date^^xsd:date", "", ""],
        [SAW, HAMMER, ORCID, "2024-02-01", "saw", "hammer"],
    ]


def test_class_assertion_uses_the_type_column():
    rows = parse_template(Edge(MY_DRILL, PART, "type"), Edge(SAW, HAMMER))
    assert [row[:3] for row in rows] == [["ID", "TYPE", "SC %"], [SAW, "class", HAMMER], [MY_DRILL, PART, ""]]


def test_removals_are_listed_in_a_column_that_asserts_nothing():
    changes = Change(Edge(SAW, HAMMER), (HAND_TOOL,)), RemoveAxiom(Edge(HAMMER, HAND_TOOL).to_axiom())
    rows = parse_template(*changes)
    assert [(row[0], row[-1]) for row in rows] == [("ID", ""), (SAW, HAND_TOOL), ("", HAND_TOOL)]
    assert HAMMER in rows[-1][-3]


@pytest.mark.parametrize("name", ["@alice", 'A "B" C\\', "'=x", "=1+1", '=HYPERLINK("x")', "@SUM(1)", "-Ann"])
def test_contributor_name_is_asserted_unchanged_and_is_not_a_formula(name):
    change = Change(Edge(SAW, HAMMER), contributor=name)
    templates, row = parse_template(change)
    column = templates.index(">A dc:contributor")
    assert row[column] == name
    spreadsheet_cell = list(csv.reader(io.StringIO(write_template(change)), delimiter="\t"))[2][column]
    assert spreadsheet_cell == "@alice" or spreadsheet_cell[0] not in "=+-@"


def test_label_stays_in_its_cell_and_is_not_a_formula():
    text = read_base_text("turtle").replace('"saw"', r'"=1+1\n\"x\\"')
    assert parse_template(Edge(SAW, HAMMER), text=text)[1][-2:] == ["'=1+1 \"x\\", "hammer"]


@pytest.mark.parametrize(
    ("name", "message"),
    [("export-no-base.ttl", "because #Saw is a relative IRI"), ("robot-urn.ttl", "rejects urn:absolute:tools#Saw")],
)
def test_iri_that_robot_would_reject_or_resolve_differently_is_refused(name, message):
    ontology = read(FAULTS_DIRECTORY / "robot-iris" / name)
    with pytest.raises(ExportError, match=message):
        write_robot_template(ontology, convert_changes(ontology.edge(0, 1)))


def test_obo_id_with_an_underscore_has_the_iri_that_robot_assigns():
    ontology = read(FAULTS_DIRECTORY / "obo-underscore-id" / "obo-underscore-id.obo")
    row = write_robot_template(ontology, convert_changes(ontology.edge(0, 1))).splitlines()[2].split("\t")
    assert row[:2] == [f"http://purl.obolibrary.org/obo/EX_#{name}" for name in ("bow_saw", "hand_tool")]
