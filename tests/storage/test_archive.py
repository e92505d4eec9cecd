import io
import json
import pickle
import zipfile

import pytest

from ontosub.jobs.kinds.run import load_run
from ontosub.review.actions import Decision
from ontosub.storage import archive
from ontosub.storage.database import WorkspaceError
from ontosub.storage.project_review import ProjectReview
from ontosub.workspace import Workspace
from tests.review.kitchen import FIRST, NAMESPACE, SECOND, build_key, undo_last_action


def modify_archive(data, modify_members):
    with zipfile.ZipFile(io.BytesIO(data)) as source:
        members = {name: source.read(name) for name in source.namelist()}
    modify_members(members)
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as target:
        for name, content in members.items():
            target.writestr(name, content)
    return buffer.getvalue()


def modify_manifest(data, **fields):
    name = "ontosub-project.json"
    return modify_archive(data, lambda members: members.update({name: json.dumps(json.loads(members[name]) | fields)}))


def test_a_project_opens_elsewhere_as_it_was_with_nothing_unpickled(workspace, finished_run, tmp_path, monkeypatch):
    review = ProjectReview(workspace, finished_run, load_run(finished_run))
    review.record_decision(Decision(build_key("Creme", "Food"), "accepted", comment="tasty"), FIRST)
    review.record_decision(Decision(build_key("CheeseKnife", "Knife"), "accepted"), SECOND)
    undo_last_action(review, SECOND)
    review.set_root(NAMESPACE + "Tool", SECOND)
    data = archive.pack_project(workspace, workspace.projects.get_project(finished_run.project))
    assert archive.is_archive(data)

    for name in ("load", "loads", "Unpickler"):
        monkeypatch.delattr(pickle, name)
    other_workspace = Workspace(tmp_path / "elsewhere")
    other_workspace.history.record_decisions(
        other_workspace.projects.create_project("Unrelated").id, [Decision(build_key("A", "B"), "unsure")]
    )
    job = other_workspace.jobs.get_finished_run(archive.unpack_project(other_workspace, data).id)
    restored_review = ProjectReview(other_workspace, job, load_run(job))
    assert restored_review.get_queue().decisions == review.get_queue().decisions
    assert restored_review.get_queue().scores.tolist() == review.get_queue().scores.tolist()
    assert (job.read_files(), job.uploaded) == (finished_run.read_files(), finished_run.uploaded)
    assert restored_review.get_queue().root_iris == {NAMESPACE + "Tool"}
    assert restored_review.get_queue().comments == review.get_queue().comments
    assert restored_review.get_undoable_action(SECOND).root_marks


def test_the_current_file_is_packed_with_the_project(workspace, finished_run):
    current = workspace.jobs.submit_job(finished_run.project, "current", files={"edited.ttl": b"edited"})
    project = archive.unpack_project(
        workspace, archive.pack_project(workspace, workspace.projects.get_project(finished_run.project))
    )
    restored = workspace.jobs.get_current_file(workspace.jobs.get_finished_run(project.id))
    assert (restored.read_files(), restored.uploaded) == (current.read_files(), current.uploaded)


@pytest.mark.parametrize(
    ("corrupt", "message"),
    [
        (lambda data: data[: len(data) // 2], "damaged"),
        (lambda data: modify_archive(data, lambda members: members.pop("uploads/0")), "damaged"),
        (lambda data: modify_manifest(data, uploaded="Tuesday"), "damaged"),
        (lambda data: modify_manifest(data, version=archive.VERSION + 1, actions="new form"), "newer OntoSub"),
    ],
)
def test_a_bad_project_file_is_refused_and_leaves_nothing(workspace, kitchen_archive, corrupt, message):
    with pytest.raises(WorkspaceError, match=message):
        archive.unpack_project(workspace, corrupt(kitchen_archive))
    assert workspace.projects.list_projects() == []
    assert list(workspace.home.glob("projects/*")) == []


def test_a_project_past_the_size_limit_is_refused(workspace, kitchen_archive, monkeypatch):
    monkeypatch.setattr(archive, "MAX_UNPACKED_BYTES", 100)
    with pytest.raises(WorkspaceError, match="limit"):
        archive.unpack_project(workspace, kitchen_archive)


def test_a_member_cannot_leave_the_project_directory(workspace, kitchen_archive):
    outside_members = dict.fromkeys(["results/../stray", "results/../../stray", "results/..\\stray", "stray"], b"x")
    archive.unpack_project(workspace, modify_archive(kitchen_archive, lambda members: members.update(outside_members)))
    assert list(workspace.home.parent.rglob("*stray")) == []
