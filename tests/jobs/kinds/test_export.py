import pytest
from msgspec import structs

from ontosub.export import Change, to_axiom_changes
from ontosub.jobs.kinds.export import load_report
from ontosub.reasoning import classify
from ontosub.storage.database import WorkspaceError
from tests.jobs.polling import execute_in_process
from tests.review.kitchen import NAMESPACE, TURTLE, build_edge, parse_kitchen


def run_export(workspace, target, *changes):
    job = execute_in_process(workspace, workspace.jobs.request_job(target, "export", to_axiom_changes(changes)))
    assert job.error == ""
    return job, load_report(job)


def upload_current_file(workspace, run, text):
    files = {"renamed.ttl": text.encode()}
    return execute_in_process(workspace, workspace.jobs.submit_job(run.project, "current", run=run.id, files=files))


def read_exported_axioms(job):
    return set(parse_kitchen((job.result_directory / "ontology").read_text(encoding="utf-8")).axioms)


def test_export_adds_edges_and_removes_replaced_parent(workspace, finished_run):
    changes = (
        Change(build_edge("BreadKnife", "Knife"), (NAMESPACE + "Tool",)),
        Change(build_edge("oldFaithful", "Knife")),
    )
    job, report = run_export(workspace, finished_run, *changes)
    assert read_exported_axioms(job) ^ set(parse_kitchen().axioms) == {
        build_edge("BreadKnife", "Tool").to_axiom(),
        *(change.edge.to_axiom() for change in changes),
    }
    assert (report.addition_count, report.removal_count, report.check.ok, report.skipped) == (2, 1, True, [])
    assert [report.files[name].download_name for name in ("ontology", "diff", "robot")] == [
        "kitchen.ttl",
        "kitchen.diff",
        "kitchen.robot.tsv",
    ]


def test_format_that_would_clash_is_omitted_with_note(workspace, finished_run):
    _, report = run_export(workspace, finished_run, Change(build_edge("Bread", "Tool"), (NAMESPACE + "Food",)))
    assert "ontology" in report.files and "robot" not in report.files
    assert any(note.startswith("There is no ROBOT template") for note in report.notes)


@pytest.mark.parametrize(
    "second", [build_edge("CheeseKnife", "Food"), build_edge("Knife", "CheeseKnife")], ids=["disjoint", "cycle"]
)
def test_clash_report_names_edges_and_has_no_files(workspace, finished_run, second):
    first = build_edge("CheeseKnife", "Knife")
    job, report = run_export(
        workspace, finished_run, Change(first), Change(build_edge("Creme", "Food")), Change(second)
    )
    assert [set(clash.edges) for clash in report.check.clashes] == [{first, second}]
    assert [path.name for path in job.result_directory.iterdir()] == ["report.json"]


def test_export_into_current_file_reports_stale_edges(workspace, finished_run):
    text = "\n".join(line for line in TURTLE.splitlines() if not line.startswith(":Creme"))
    text += "\n:BreadKnife rdfs:subClassOf :Knife .\n:oldFaithful owl:deprecated true .\n"
    stale_edges = [build_edge("Creme", "Food"), build_edge("BreadKnife", "Knife"), build_edge("oldFaithful", "Knife")]
    changes = map(Change, [*stale_edges, build_edge("CheeseKnife", "Knife")])
    job, report = run_export(workspace, upload_current_file(workspace, finished_run, text), *changes)
    assert {skipped.edge for skipped in report.skipped} == set(stale_edges)
    assert read_exported_axioms(job) == {*parse_kitchen(text).axioms, build_edge("CheeseKnife", "Knife").to_axiom()}
    assert report.files["ontology"].download_name == "renamed.ttl"


def test_saved_classification_is_reused_only_for_same_ontology(workspace, finished_run, monkeypatch):
    classified = []
    monkeypatch.setattr("ontosub.export.source.classify", lambda o, progress: classified.append(o) or classify(o))
    run_export(workspace, finished_run, Change(build_edge("Creme", "Food")))
    assert classified == []
    incomplete = structs.replace(
        parse_kitchen(), axioms=tuple(a for a in parse_kitchen().axioms if a.kind != "DisjointClasses")
    )
    monkeypatch.setattr("ontosub.jobs.kinds.export.load_classification", lambda target: classify(incomplete))
    _, report = run_export(workspace, finished_run, Change(build_edge("Bread", "Tool")))
    assert not report.check.ok


def test_damaged_export_is_rejected(workspace, finished_run):
    job, _ = run_export(workspace, finished_run, Change(build_edge("Creme", "Food")))
    (job.result_directory / "ontology").write_text(TURTLE[:500], encoding="utf-8")
    with pytest.raises(WorkspaceError, match="damaged"):
        load_report(job)
