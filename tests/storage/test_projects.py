import pytest

from ontosub.storage.database import WorkspaceError


def test_renaming_refuses_an_empty_name(workspace, project):
    workspace.projects.rename_project(project, "  Pantry \n shelf ")
    with pytest.raises(WorkspaceError, match="needs a name"):
        workspace.projects.rename_project(project, " ")
    assert workspace.projects.get_project(project).name == "Pantry shelf"


@pytest.mark.parametrize("unknown_id", ["", "..", "."])
def test_deleting_touches_only_that_project(workspace, project, unknown_id):
    job = workspace.jobs.submit_job(project, "run", files={"a": b"a"})
    workspace.projects.delete_project(workspace.projects.create_project("Other").id)
    workspace.projects.delete_project(unknown_id)
    assert job.read_files() == {"a": b"a"}
