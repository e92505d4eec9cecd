import sys

import pytest

from ontosub.errors import OntoSubError
from ontosub.jobs.kinds import run
from ontosub.jobs.kinds.run import load_ontology, load_run
from ontosub.jobs.overview import build_overview
from ontosub.jobs.supervisor import Supervisor
from ontosub.jobs.uploads import rerun_upload, start_project, upload_release
from ontosub.review.actions import Decision
from ontosub.storage.project_review import ProjectReview
from ontosub.storage.run_options import RunOptions
from tests.jobs.polling import execute_in_process, wait_for_job
from tests.review.kitchen import NAMESPACE, TURTLE, build_key, list_accepted_keys


def test_a_file_that_is_no_ontology_fails_with_its_cause(workspace, cases):
    project = start_project(workspace, {"go.owl": (cases / "html-error-page.owl").read_bytes()}, RunOptions())
    job = execute_in_process(workspace, workspace.jobs.get_latest_run(project.id))
    assert job.state == "failed"
    assert "HTML" in job.error or "web page" in job.error


def test_rerun_applies_new_options_and_keeps_the_upload_time(workspace):
    files = {"kitchen.ttl": (TURTLE + ':Knife rdfs:label "Messer"@de .').encode()}
    first = workspace.jobs.submit_job(
        workspace.projects.create_project("Kitchen").id, "run", files=files, uploaded="2020-02-02"
    )
    job = execute_in_process(
        workspace, rerun_upload(workspace, first, RunOptions(language="de", own=(NAMESPACE + "Knife",)))
    )
    assert [entity.label for entity in load_ontology(job).entities if entity.own] == ["Messer"]
    assert job.uploaded == "2020-02-02"
    assert workspace.jobs.get_job(first.id) is None


def test_a_release_that_cannot_be_read_leaves_the_review_as_it_was(workspace, finished_run):
    assert (
        execute_in_process(workspace, upload_release(workspace, finished_run, {"new.owl": b"<rdf:RDF"})).state
        == "failed"
    )
    result = build_overview(workspace, workspace.projects.get_project(finished_run.project))
    assert result.finished_job == finished_run
    assert result.suggestion_count == len(load_run(finished_run).suggestions)


def test_any_damaged_result_is_reported_or_harmless_and_can_be_computed_again(workspace, finished_run):
    suggestions = load_run(finished_run).suggestions
    workspace.history.record_decisions(finished_run.project, [Decision(build_key("Creme", "Food"), "accepted")])
    error_count = 0
    for path in filter(lambda path: path.is_file(), finished_run.result_directory.rglob("*")):
        intact = path.read_bytes()
        for damaged in (b"", intact[: len(intact) // 2], b"\xff" * len(intact)):
            path.write_bytes(damaged)
            assert build_overview(workspace, workspace.projects.get_project(finished_run.project)).accepted_count == 1
            try:
                assert load_run(finished_run).suggestions == suggestions
            except OntoSubError:
                error_count += 1
        path.write_bytes(intact)
    assert error_count

    (finished_run.result_directory / "ontology.msgpack").unlink()
    workspace.jobs.retry_job(finished_run.id)
    job = execute_in_process(workspace, finished_run)
    assert list_accepted_keys(ProjectReview(workspace, job, load_run(job))) == (build_key("Creme", "Food"),)


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
def test_run_killed_at_first_middle_or_last_stage_preserves_the_review(workspace, finished_run, scripted_job_kinds):
    stages = {}
    run.perform_job(workspace, finished_run, lambda stage, _: stages.setdefault(stage))
    workspace.history.record_decisions(finished_run.project, [Decision(build_key("Creme", "Food"), "accepted")])
    job = workspace.jobs.submit_job(
        finished_run.project, "killed", finished_run.decode_arguments(RunOptions), files=finished_run.read_files()
    )
    for stage_index in 0, len(stages) // 2, len(stages) - 1:
        (workspace.home / "fatal stage").write_text(str(stage_index))
        workspace.jobs.retry_job(job.id)
        with Supervisor(workspace, standby=False):
            job = wait_for_job(workspace, job)
        assert job.state == "failed"
        assert "ended without finishing" in job.error
        assert not job.result_directory.exists()
    assert list_accepted_keys(ProjectReview(workspace, finished_run, load_run(finished_run))) == (
        build_key("Creme", "Food"),
    )
