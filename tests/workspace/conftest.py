import os
from pathlib import Path

import pytest

from ontosub.workspace import Workspace, archive
from ontosub.workspace.tasks import JOB_KINDS, JobKind
from ontosub.workspace.tasks.run import RunOptions
from ontosub.workspace.uploads import start_project
from tests.workspace.kitchen import NS, TURTLE, review_of
from tests.workspace.waiting import execute_in_process

collect_ignore = ["scripted", "version-1"]


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "home")


@pytest.fixture
def project(workspace):
    return workspace.projects.create_project("Kitchen").id


@pytest.fixture
def scripted(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent / "scripted"), prepend=os.pathsep)
    for kind in "scripted", "other", "killed":
        monkeypatch.setitem(JOB_KINDS, kind, JobKind(kind))


@pytest.fixture
def review(workspace, project):
    return review_of(workspace, project)


@pytest.fixture(scope="session")
def packed_kitchen(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("kitchen"))
    project = start_project(workspace, {"kitchen.ttl": TURTLE.encode()}, RunOptions(own=(NS,)))
    assert execute_in_process(workspace, workspace.jobs.get_latest_run(project.id)).error == ""
    return archive.pack(workspace, project)


@pytest.fixture
def finished(workspace, packed_kitchen):
    """The job of a real, finished run of the kitchen ontology."""
    return workspace.jobs.get_finished_run(archive.unpack(workspace, packed_kitchen).id)
