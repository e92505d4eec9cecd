"""The commands other than apply."""

import csv
import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from ontosub.cli import main
from tests.export.zoo import NAMESPACE, ZOO


@pytest.fixture(autouse=True)
def copy_cases(working_directory, cases):
    shutil.copy(cases / "formats" / "base.obo", "tools.obo")
    shutil.copy(cases / "html-error-page.owl", "page.owl")


def read_rows(name):
    with Path(name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def inspect_file(name, capsys):
    assert main(["inspect", name, "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_inspect_prints_one_json_object(capsys):
    summary = inspect_file("tools.obo", capsys)
    assert (summary["classes"], summary["subsumptions"], summary["individuals"], summary["warnings"]) == (11, 8, 2, [])


@pytest.mark.parametrize(
    ("statement", "forbidden_modules"),
    [("pass", {"numpy"}), ("main(['inspect', 'tools.obo'])", {"torch", "numba", "sklearn", "streamlit", "scipy"})],
)
def test_help_and_inspect_import_no_slow_library(statement, forbidden_modules):
    script = f"import sys; from ontosub.cli import main; {statement}; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "ontosub.cli.apply" in modules
    assert not forbidden_modules & set(modules)


def test_suggestions_are_applied_only_with_accept_all(sample_path, run_command, capsys):
    shutil.copy(sample_path, "sample.ttl")
    run_command("suggest sample.ttl --out all.tsv --per-entity 1")
    lines = Path("all.tsv").read_text(encoding="utf-8").splitlines(keepends=True)
    Path("best.tsv").write_text("".join(lines[:4]), encoding="utf-8")
    assert "--accept-all" in run_command("apply sample.ttl best.tsv --out new.ttl")
    assert Path("new.ttl").read_bytes() == sample_path.read_bytes()
    run_command("apply sample.ttl best.tsv --out new.ttl --accept-all")
    before, after = (inspect_file(name, capsys) for name in ("sample.ttl", "new.ttl"))
    assert after["subsumptions"] + after["memberships"] == before["subsumptions"] + before["memberships"] + 3


def test_fail_above_passes_once_edge_is_rejected_under_merged_id(sample_run, sample_path, run_command):
    first, second = sample_run.suggestions[:2]
    merged_term = (
        f"<{NAMESPACE}Old> a owl:Class ; owl:deprecated true ; "
        f"<http://purl.obolibrary.org/obo/IAO_0100001> <{first.edge.parent}> .\n"
    )
    Path("sample.ttl").write_bytes(sample_path.read_bytes() + merged_term.encode())
    command = f"suggest sample.ttl --out s.tsv --summary s.md --fail-above {(first.score + second.score) / 2}"
    run_command(command, expected_status=3)
    assert read_rows("s.tsv")[0]["subject_label"] in Path("s.md").read_text(encoding="utf-8")
    Path("v.csv").write_text(f"subject,parent,verdict\n{first.edge.subject},{NAMESPACE}Old,rejected\n")
    run_command(f"{command} --verdicts v.csv")
    assert read_rows("s.tsv")[0]["subject"] == second.edge.subject


def test_unfiltered_ranking_includes_every_entity(run_command):
    run_command("suggest tools.obo --out s.tsv --unfiltered --per-entity 2")
    assert len(read_rows("s.tsv")) == 2 * 13


def test_suggest_reports_imported_terms(run_command):
    Path("zoo.ttl").write_text(ZOO + "<https://other.example/terms#Wolf> rdfs:subClassOf :Animal .\n")
    error_output = run_command(f"suggest zoo.ttl --out s.tsv --own {NAMESPACE}")
    assert "left out as imported: 1, from https://other.example/terms# (1)" in error_output


def test_embeddings_are_concatenated(run_command):
    run_command("embed tools.obo --embedding inme --embedding come --dim 4 --out v.txt")
    assert np.loadtxt("v.txt", dtype=str, skiprows=1, comments=None).shape == (13, 1 + 8)


@pytest.mark.parametrize(
    ("command", "expected_text"),
    [
        ("inspect page.owl", "HTML"),
        ("inspect nothing.owl", "nothing.owl"),
        ("suggest tools.obo --out tools.obo", "overwrite the input"),
        ("suggest tools.obo --out zoo.ttl", "overwrite an ontology"),
        ("suggest tools.obo --out review.tsv", "verdicts"),
        ("suggest tools.obo --out s.tsv --summary review.tsv", "verdicts"),
        ("suggest tools.obo --out s.tsv --summary s.tsv", "overwrite"),
        ("suggest tools.obo --out s.owl", "not a .owl file"),
        ("suggest tools.obo --out nowhere/s.tsv", "directory"),
        ("suggest tools.obo --out s.tsv --per-entity 0", "1 or more"),
        ("suggest tools.obo --out s.tsv --embedding bert", "bert"),
        ("suggest tools.obo --out s.tsv --verdicts nothing.tsv", "nothing.tsv"),
        ("embed tools.obo --dim auto", "number"),
        ("embed tools.obo --out zoo.ttl", "overwrite an ontology"),
    ],
)
def test_invalid_input_is_refused_before_ranking(run_refused_command, command, expected_text):
    error_output = run_refused_command(command)
    assert expected_text in error_output.splitlines()[-1]
    assert "Checking suggestions" not in error_output
