"""The directory ``version-1`` was written by the first release. Later releases must open it, so it is never rebuilt.

It holds no results, since any release may compute those again.
"""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from ontosub.jobs.kinds.run import load_run
from ontosub.jobs.overview import build_overview
from ontosub.jobs.supervisor import Supervisor
from ontosub.jobs.uploads import list_unused_uploads
from ontosub.review.actions import ActionContext
from ontosub.review.changes import list_accepted_changes
from ontosub.storage import archive
from ontosub.storage.database import WorkspaceError
from ontosub.storage.project_review import ProjectReview
from ontosub.workspace import Workspace
from tests.jobs.polling import execute_in_process, wait_for_job
from tests.review.kitchen import NAMESPACE, build_edge, build_key, undo_last_action

FIXTURE = Path(__file__).parent / "version-1"


@pytest.mark.parametrize("form", ["workspace", "project file"])
def test_version_1_opens_with_every_decision(tmp_path, form):
    if form == "workspace":
        workspace = Workspace(shutil.copytree(FIXTURE, tmp_path / "home"))
    else:
        workspace = Workspace(tmp_path / "home")
        archive.unpack_project(workspace, (FIXTURE / "Kitchen.ontosub").read_bytes())
    (project,) = workspace.projects.list_projects()
    job = workspace.jobs.get_latest_run(project.id)
    workspace.jobs.retry_job(job.id)
    review = ProjectReview(workspace, job, load_run(execute_in_process(workspace, job)))

    queue = review.get_queue()
    assert {e: (d.verdict, d.reason) for e, d in queue.decisions.items()} == {
        build_key("BreadKnife", "Knife"): ("accepted", ""),
        build_key("Creme", "Tool"): ("rejected", "too general"),
        build_key("oldFaithful", "Knife"): ("unsure", ""),
    }
    assert [c.comment for c in queue.comments[build_key("oldFaithful", "Knife")]] == ["It may be a cleaver."]
    addition, removal = list_accepted_changes(review, default_contributor="")
    assert (removal.axiom, addition.contributor) == (build_edge("BreadKnife", "Tool").to_axiom(), "0000-0002-1825-0097")
    assert (project.name, queue.root_iris) == ("Kitchen", {NAMESPACE + "Tool"})

    *migrated_actions, _ = review.list_actions()
    assert [(a.reviewer, a.at, len(a.decisions), bool(a.undoes)) for a in migrated_actions] == read_version_1_actions()
    for reviewer in {action.reviewer for action in review.list_actions()}:
        while undo_last_action(review, ActionContext(reviewer, "browser")):
            pass
    assert (review.get_queue().decisions, review.get_queue().root_iris) == ({}, {NAMESPACE + "Tool"})
    review.set_root(NAMESPACE + "Tool", is_root=False)
    assert not review.get_queue().root_iris


@pytest.mark.parametrize("state", ["done", "queued"])
def test_a_job_of_the_removed_kind_hermit_does_not_block_the_workspace(tmp_path, state):
    home = shutil.copytree(FIXTURE, tmp_path / "home")
    with closing(sqlite3.connect(home / "workspace.sqlite3")) as connection, connection:
        columns = "'old', project, 'hermit', id, '[]', '[]', uploaded, ?, '', 0, ''"
        connection.execute(f"INSERT INTO jobs SELECT {columns} FROM jobs LIMIT 1", (state,))
        connection.execute("UPDATE jobs SET state = 'cancelled' WHERE id != 'old'")
    workspace = Workspace(home)
    (project,) = workspace.projects.list_projects()
    with Supervisor(workspace, standby=False):
        job = wait_for_job(workspace, workspace.jobs.get_job("old"))
    assert job.state == "done" if state == "done" else "Unknown job kind 'hermit'" in job.error
    assert (build_overview(workspace, project).accepted_count, list_unused_uploads(workspace, project.id)) == (1, [])


def test_the_history_is_append_only_after_the_migration(tmp_path):
    workspace = Workspace(shutil.copytree(FIXTURE, tmp_path / "home"))
    with pytest.raises(WorkspaceError, match="append-only"), workspace.database.write() as connection:
        connection.execute("UPDATE actions SET reviewer = 'x'")


def read_version_1_actions():
    query = "SELECT reviewer, at, json_array_length(decisions), undoes IS NOT NULL FROM actions ORDER BY id"
    with closing(sqlite3.connect(f"{(FIXTURE / 'workspace.sqlite3').as_uri()}?immutable=1", uri=True)) as connection:
        return connection.execute(query).fetchall()
