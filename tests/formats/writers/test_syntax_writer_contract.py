"""The contract that every registered `SyntaxWriter` must satisfy."""

import shutil
import subprocess
from datetime import date
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ontosub.export import Change
from ontosub.formats import read
from ontosub.formats.parsers.format_detection import Format
from ontosub.formats.writers.syntaxes import SYNTAX_WRITERS
from ontosub.ontology import AddAxiom, Edge, RemoveAxiom
from tests.formats.writers import tool_ontology as tools
from tests.formats.writers.tool_ontology import (
    CUTTING_TOOL,
    HACKSAW,
    HAMMER,
    PART,
    PROVENANCE,
    SAW,
    VARIANTS,
    apply_changes,
    convert_changes,
    create_upload,
    parse_edges,
    patch_content,
    read_base_text,
)

pytestmark = pytest.mark.parametrize("syntax", SYNTAX_WRITERS)

CLASSES = [f"http://example.org/EX_{number:07}" for number in range(1, 12)]
SPECIAL_TOKENS = [
    '"',
    "\\",
    "'''",
    '"""',
    "-->",
    "]]>",
    "</a>",
    "&amp;",
    "\n",
    "\r",
    "\u2028",
    "\0",
    ")",
    "} ! ",
    "#",
    "é",
]
special_text = st.lists(st.sampled_from(SPECIAL_TOKENS) | st.text("ab ,.;", max_size=3), max_size=5).map("".join)
any_class = st.sampled_from(CLASSES)
any_edge = st.builds(Edge, any_class, any_class).filter(lambda edge: edge.subject != edge.parent) | st.builds(
    Edge, st.sampled_from([tools.MY_HACKSAW, tools.MY_DRILL]), any_class, st.just("type")
)
any_edge_change = st.builds(
    Change,
    any_edge,
    st.just(()) | st.just(tuple(CLASSES)) | st.lists(any_class, unique=True).map(tuple),
    st.sampled_from(["", tools.ORCID]) | special_text,
    st.none() | st.just(date(2024, 2, 1)),
)
any_changes = st.lists(
    any_edge_change.map(convert_changes)
    | any_edge_change.map(lambda change: [RemoveAxiom(removal.axiom) for removal in convert_changes(change)[1:]]),
    max_size=8,
).map(lambda groups: [change for group in groups for change in group])


def is_subsequence(original, patched):
    remaining = iter(patched)
    return all(byte in remaining for byte in original)


def test_fixture_has_the_syntax_and_every_syntax_has_a_writer(syntax):
    assert SYNTAX_WRITERS[create_upload(read_base_text(syntax)).main.format] is SYNTAX_WRITERS[syntax]
    assert SYNTAX_WRITERS.keys() == set(get_args(Format))


@settings(max_examples=25)
@given(variant=st.sampled_from(sorted(VARIANTS)), rounds=st.lists(any_changes, min_size=2, max_size=3))
def test_result_is_exactly_the_changes_in_any_order_and_idempotent(syntax, variant, rounds):
    data = VARIANTS[variant](read_base_text(syntax))
    for changes in rounds:
        upload = create_upload(data)
        result = apply_changes(upload, *changes)
        patched_content = result.download[1]
        added_edges, removed_edges = (
            {Edge.from_axiom(change.axiom) for change in changes if isinstance(change, kind)}
            for kind in (AddAxiom, RemoveAxiom)
        )
        assert parse_edges(patched_content) == parse_edges(upload) - removed_edges | added_edges
        assert {Edge.from_axiom(change.axiom) for change, _ in result.failures} == added_edges & removed_edges
        assert read(create_upload(patched_content)).entities == read(upload).entities
        assert removed_edges or is_subsequence(data, patched_content)
        if variant == "CRLF":
            assert patched_content.count(b"\n") == patched_content.count(b"\r\n") == patched_content.count(b"\r")
        reordered_result = apply_changes(upload, *reversed(changes))
        assert (reordered_result.download[1], reordered_result.notes, reordered_result.failures) == (
            patched_content,
            result.notes,
            result.failures,
        )
        assert apply_changes(patched_content, *changes).files == {}
        data = patched_content


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
@settings(max_examples=10)
@given(variant=st.sampled_from(sorted(VARIANTS.keys() - {"UTF-16"})), changes=any_changes)
def test_git_apply_of_the_diff_gives_the_patched_file(tmp_path_factory, syntax, variant, changes):
    data, directory = VARIANTS[variant](read_base_text(syntax)), tmp_path_factory.mktemp("diff")
    result = apply_changes(create_upload(data, "my tools.owl"), Edge(SAW, CUTTING_TOOL), *changes)
    (directory / "my tools.owl").write_bytes(data)
    command = ["git", "-c", "core.autocrlf=false", "apply", "--whitespace=nowarn"]
    subprocess.run(command, input=result.diff_bytes, cwd=directory, check=True)
    assert (directory / "my tools.owl").read_bytes() == result.download[1]


@pytest.mark.parametrize("is_replacement_asserted", [False, True])
def test_replacement_inherits_the_annotations_with_a_note(syntax, is_replacement_asserted):
    old_edge, new_edge = Edge(PART, SAW), Edge(PART, HACKSAW)
    text = patch_content(
        read_base_text(syntax), Change(old_edge, contributor="Old Hand"), *[new_edge] * is_replacement_asserted
    )
    result = apply_changes(
        text, RemoveAxiom(old_edge.to_axiom(), new_edge.to_axiom()), *[new_edge] * (not is_replacement_asserted)
    )
    assert result.download[1].count(b"Old Hand") == 1
    assert parse_edges(result.download[1]) == parse_edges(text) - {old_edge} | {new_edge}
    [note] = result.notes
    assert 'Moved the annotations of "tool part" under "saw"' in note
    assert "Old Hand" in note


def test_removal_without_replacement_quotes_the_deleted_annotations(syntax):
    text = patch_content(read_base_text(syntax), Change(Edge(PART, SAW), contributor="Old Hand"))
    result = apply_changes(text, RemoveAxiom(Edge(PART, SAW).to_axiom()))
    assert b"Old Hand" not in result.download[1]
    [note] = result.notes
    assert "Old Hand" in note


def test_removal_restores_the_text_before_the_addition(syntax):
    text, edges = read_base_text(syntax), [Edge(SAW, CUTTING_TOOL), Edge(HAMMER, PART)]
    restored_text = patch_content(patch_content(text, *edges), *(RemoveAxiom(edge.to_axiom()) for edge in edges))
    assert restored_text == text


def test_provenance_property_is_declared_once(syntax):
    first_patch = patch_content(read_base_text(syntax), Change(Edge(SAW, CUTTING_TOOL), **PROVENANCE))
    second_patch = patch_content(first_patch, Change(Edge(HAMMER, CUTTING_TOOL), **PROVENANCE))
    assert second_patch.count("contributor") == first_patch.count("contributor") + 1
