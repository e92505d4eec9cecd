"""The fixtures that the tests of the review, the storage and the jobs share."""

import os
from pathlib import Path

import pytest

from ontosub.jobs.registry import JOB_KINDS, JobKind
from ontosub.jobs.uploads import start_project
from ontosub.storage import archive
from ontosub.storage.run_options import RunOptions
from ontosub.workspace import Workspace
from tests.jobs.polling import execute_in_process
from tests.review.kitchen import NAMESPACE, TURTLE, open_review


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "home")


@pytest.fixture
def project(workspace):
    return workspace.projects.create_project("Kitchen").id


@pytest.fixture
def scripted_job_kinds(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[1] / "jobs" / "scripted"), prepend=os.pathsep)
    for kind in "scripted", "other", "killed":
        monkeypatch.setitem(JOB_KINDS, kind, JobKind(kind))


@pytest.fixture
def review(workspace, project):
    return open_review(workspace, project)


@pytest.fixture(scope="session")
def kitchen_archive(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("kitchen"))
    project = start_project(workspace, {"kitchen.ttl": TURTLE.encode()}, RunOptions(own=(NAMESPACE,)))
    assert execute_in_process(workspace, workspace.jobs.get_latest_run(project.id)).error == ""
    return archive.pack_project(workspace, project)


@pytest.fixture
def finished_run(workspace, kitchen_archive):
    """The job of a real, finished run of the kitchen ontology."""
    return workspace.jobs.get_finished_run(archive.unpack_project(workspace, kitchen_archive).id)
