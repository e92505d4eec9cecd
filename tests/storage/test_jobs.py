import errno
import os
from importlib import import_module

import pytest

from ontosub.jobs.registry import JOB_KINDS
from ontosub.storage.database import WorkspaceError
from tests.jobs.polling import execute_in_process


def test_a_file_name_never_becomes_a_path(workspace, project):
    files = {"../../escape.owl": b"a", "C:\\con": b"b", "imports/é.owl": b"c"}
    job = workspace.jobs.submit_job(project, "run", files=files)
    assert job.read_files() == files
    assert {path.parent for path in workspace.home.parent.rglob("*") if path.is_file()} == {
        workspace.home,
        job.directory,
    }


def test_request_deduplicates_equal_arguments(workspace, project):
    run = workspace.jobs.submit_job(project, "run")
    job = workspace.jobs.request_job(run, "map", {"a": 1, "b": 2})
    assert workspace.jobs.request_job(run, "map", {"b": 2, "a": 1}) == job
    assert workspace.jobs.request_job(run, "map", {"a": 2, "b": 2}) != job


def test_finish_does_not_override_cancellation(workspace, project):
    job = workspace.jobs.submit_job(project, "run")
    assert workspace.jobs.claim_job(job.id)
    assert not workspace.jobs.claim_job(job.id)
    workspace.jobs.cancel_job(job.id)
    workspace.jobs.finish_job(job.id)
    assert workspace.jobs.get_job(job.id).state == "cancelled"


def test_an_unknown_kind_is_rejected(workspace, project):
    job = execute_in_process(workspace, workspace.jobs.submit_job(project, "mapp"))
    assert (job.state, "Unknown job kind 'mapp'" in job.error) == ("failed", True)


@pytest.mark.parametrize("kind", JOB_KINDS)
def test_each_registered_kind_has_a_perform_function(kind):
    assert callable(import_module(JOB_KINDS[kind].module_name).perform_job)


def test_request_retains_three_earlier_exports(workspace, project):
    run = workspace.jobs.submit_job(project, "run")
    exports = [workspace.jobs.request_job(run, "export", index) for index in range(6)]
    assert workspace.jobs.list_jobs(project, "export") == exports[2:]


def test_an_upload_that_does_not_fit_on_the_disk_leaves_no_job(workspace, project, monkeypatch):
    def raise_disk_full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", raise_disk_full)
    with pytest.raises(WorkspaceError, match="disk is full"):
        workspace.jobs.submit_job(project, "run", files={"a": b"a"})
    assert workspace.jobs.get_latest_run(project) is None
    assert list(workspace.projects.get_directory(project).iterdir()) == []
