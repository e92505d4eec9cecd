import stat
import sys

import pytest

from ontosub import pipeline
from ontosub.jobs import uploads
from ontosub.jobs.kinds.run import load_ontology, load_run
from ontosub.jobs.overview import build_overview
from ontosub.jobs.supervisor import Supervisor
from ontosub.proposals import MissingParent
from ontosub.review.actions import Decision
from ontosub.storage.database import WorkspaceError
from ontosub.storage.run_options import RunOptions
from ontosub.workspace import Workspace
from tests.jobs.polling import execute_in_process, wait_for_job
from tests.review.kitchen import NAMESPACE, TURTLE, build_key

RELEASE = {"second.ttl": (TURTLE + ':Knife rdfs:label "Messer"@de . :Fork a owl:Class .').encode()}
OTHER_ONTOLOGY = {"other.ttl": TURTLE.replace(NAMESPACE, NAMESPACE + "other/").encode()}


@pytest.fixture
def complete_job(workspace, finished_run, monkeypatch):
    """Return a function that performs a job and applies retention, with the ranking of the first run reused."""
    run = load_run(finished_run)
    monkeypatch.setattr(pipeline, "run", lambda *_: run)

    def complete_job(job):
        job = execute_in_process(workspace, job)
        if job.kind == "run" and job.state == "done":
            workspace.jobs.supersede_earlier_runs(job)
        return job

    return complete_job


def list_unused_files(workspace, run):
    return [upload.read_files() for upload in uploads.list_unused_uploads(workspace, run.project)]


def test_a_release_retains_the_earlier_upload_without_its_results(workspace, finished_run, complete_job):
    original_files, map_job = finished_run.read_files(), workspace.jobs.request_job(finished_run, "map", "inme")
    release = complete_job(uploads.upload_release(workspace, finished_run, RELEASE))
    assert workspace.jobs.get_finished_run(finished_run.project) == release
    assert list_unused_files(workspace, release) == [original_files]
    assert (finished_run.result_directory.exists(), workspace.jobs.get_job(map_job.id)) == (False, None)

    restored = complete_job(uploads.rerun_upload(workspace, finished_run, RunOptions()))
    assert workspace.jobs.get_finished_run(finished_run.project).read_files() == original_files
    assert list_unused_files(workspace, restored) == [RELEASE]
    assert len(workspace.jobs.list_uploads(finished_run.project)) == 2


def test_rerun_retains_a_release_that_is_still_queued(workspace, finished_run):
    uploads.upload_release(workspace, finished_run, RELEASE)
    uploads.rerun_upload(workspace, finished_run, RunOptions())
    assert list_unused_files(workspace, finished_run) == [RELEASE]


def test_only_an_unused_upload_can_be_deleted(workspace, finished_run, complete_job):
    release = complete_job(uploads.upload_release(workspace, finished_run, RELEASE))
    uploads.delete_upload(workspace, release)
    uploads.delete_upload(workspace, finished_run)
    assert workspace.jobs.list_uploads(finished_run.project) == [release]
    assert not finished_run.directory.exists()


def test_a_different_ontology_requires_confirmation(workspace, finished_run, complete_job):
    job = complete_job(uploads.upload_release(workspace, finished_run, OTHER_ONTOLOGY))
    assert job.state == "unconfirmed"
    assert "other.ttl seems to be a different ontology: it defines 0 of the 9 own terms of kitchen.ttl" in job.error
    assert workspace.jobs.get_finished_run(finished_run.project) == finished_run
    workspace.jobs.confirm_job(job)
    assert complete_job(job).state == "done"


def test_an_archive_is_neither_a_release_nor_a_current_file(workspace, finished_run, kitchen_archive):
    files = {"renamed.zip": kitchen_archive}
    with pytest.raises(WorkspaceError, match="is a saved OntoSub project"):
        uploads.upload_release(workspace, finished_run, files)
    with pytest.raises(WorkspaceError, match="is a saved OntoSub project"):
        uploads.upload_current_file(workspace, finished_run.project, files)
    assert workspace.jobs.list_uploads(finished_run.project) == [finished_run]


def test_rerun_retains_the_current_file_and_parses_it_with_the_new_options(workspace, finished_run, complete_job):
    current_file = complete_job(uploads.upload_current_file(workspace, finished_run.project, RELEASE))
    run = complete_job(uploads.rerun_upload(workspace, finished_run, RunOptions(language="de")))
    target = complete_job(workspace.jobs.get_current_file(run))
    assert target.id == current_file.id
    assert "Messer" in {entity.label for entity in load_ontology(target).entities}


def test_a_later_release_replaces_the_current_file_as_export_target(workspace, finished_run, complete_job):
    current_files = {"current.ttl": TURTLE.encode()}
    uploads.upload_current_file(workspace, finished_run.project, current_files)
    release = complete_job(uploads.upload_release(workspace, finished_run, RELEASE))
    assert workspace.jobs.get_current_file(release) is None
    assert list_unused_files(workspace, release) == [current_files, finished_run.read_files()]


def test_the_current_file_is_the_export_target_despite_clock_skew(workspace, project):
    run = workspace.jobs.submit_job(project, "run", files=RELEASE, uploaded="2999-01-01T00:00:00+00:00", state="done")
    current_file = uploads.upload_current_file(workspace, project, RELEASE)
    assert workspace.jobs.get_current_file(run) == current_file


def test_resetting_the_export_target_retains_every_current_file(workspace, finished_run):
    for files in RELEASE, OTHER_ONTOLOGY:
        uploads.upload_current_file(workspace, finished_run.project, files)
    uploads.reset_export_target(workspace, finished_run.project)
    assert workspace.jobs.get_current_file(finished_run) is None
    assert list_unused_files(workspace, finished_run) == [OTHER_ONTOLOGY, RELEASE]


@pytest.mark.parametrize(("name", "expected_name"), [("", "second.ttl"), ("My project", "My project")])
def test_a_project_does_not_keep_the_name_of_a_failed_upload(workspace, name, expected_name):
    project = uploads.start_project(workspace, {"broken.owl": b"<rdf:RDF"}, RunOptions(), name)
    uploads.upload_release(workspace, execute_in_process(workspace, workspace.jobs.get_latest_run(project.id)), RELEASE)
    assert workspace.projects.get_project(project.id).name == expected_name


def test_overview_counts_only_verdicts_on_current_suggestions_as_decided(workspace, finished_run):
    keys = [
        MissingParent(load_run(finished_run).suggestions[0].edge).key,
        build_key("Removed", "Tool"),
        build_key("Knife", "Tool"),
    ]
    workspace.history.record_decisions(finished_run.project, [Decision(key, "accepted") for key in keys])
    result = build_overview(workspace, workspace.projects.get_project(finished_run.project))
    assert (result.decided_count, result.accepted_count) == (1, 3)


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions")
def test_uploads_and_results_are_private_in_a_readable_directory(tmp_path, scripted_job_kinds):
    (tmp_path / "projects").mkdir()
    (tmp_path / "projects").chmod(0o755)
    workspace = Workspace(tmp_path)
    with Supervisor(workspace, standby=False):
        job = wait_for_job(
            workspace,
            workspace.jobs.submit_job(workspace.projects.create_project("P").id, "scripted", "x", files=RELEASE),
        )
    paths = [tmp_path / "projects", job.directory, *job.directory.rglob("*")]
    assert len(paths) == 6
    assert [path for path in paths if stat.S_IMODE(path.stat().st_mode) & 0o077] == []
