import sqlite3
import stat
import sys
from contextlib import closing

import pytest

from ontosub.review.actions import Decision
from ontosub.storage import database
from ontosub.storage.database import WorkspaceError
from ontosub.workspace import Workspace
from tests.review.kitchen import build_key


def test_the_home_comes_from_the_environment(tmp_path, monkeypatch):
    monkeypatch.setenv("ONTOSUB_HOME", str(tmp_path / "ünï 100% ?#"))
    project = Workspace().projects.create_project("Kitchen")
    assert Workspace(tmp_path / "ünï 100% ?#").projects.list_projects() == [project]


def test_a_workspace_from_a_newer_version_is_refused_and_left_alone(workspace):
    with closing(sqlite3.connect(workspace.database.path)) as connection:
        connection.execute(f"PRAGMA user_version = {len(database.MIGRATIONS) + 1}")
    before = workspace.database.path.read_bytes()
    with pytest.raises(WorkspaceError, match="newer OntoSub"):
        Workspace(workspace.home)
    assert workspace.database.path.read_bytes() == before


def test_a_migration_is_applied_whole_or_not_at_all(workspace, project, monkeypatch):
    released, step = database.MIGRATIONS, "CREATE TABLE later (id)"
    monkeypatch.setattr(database, "MIGRATIONS", (*released, (step, "NOT SQL")))
    with pytest.raises(WorkspaceError):
        Workspace(workspace.home)
    monkeypatch.setattr(database, "MIGRATIONS", (*released, (step,)))
    assert Workspace(workspace.home).projects.get_project(project).name == "Kitchen"


def test_a_damaged_database_is_named_and_not_replaced(workspace):
    workspace.database.path.write_bytes(b"not a database" * 100)
    with pytest.raises(WorkspaceError, match=r"workspace\.sqlite3: file is not a database"):
        Workspace(workspace.home)
    assert workspace.database.path.read_bytes() == b"not a database" * 100


def test_a_full_disk_refuses_the_verdict_and_keeps_the_earlier_ones(workspace, project, monkeypatch):
    workspace.history.record_decisions(project, [Decision(build_key("a", "b"), "accepted")])
    large_decision = Decision(build_key("c", "d"), "rejected", comment="x" * 100_000)
    connect = sqlite3.connect

    def connect_with_size_limit(*args, **options):
        connection = connect(*args, **options)
        connection.execute("PRAGMA max_page_count = 1")
        return connection

    with monkeypatch.context() as patch:
        patch.setattr(sqlite3, "connect", connect_with_size_limit)
        with pytest.raises(WorkspaceError, match="disk is full"):
            workspace.history.record_decisions(project, [large_decision])
        assert len(workspace.history.list_actions(project)) == 1
    workspace.history.record_decisions(project, [large_decision])
    assert [action.decisions[0].key for action in workspace.history.list_actions(project)] == [
        build_key("a", "b"),
        build_key("c", "d"),
    ]


@pytest.mark.parametrize("statement", ["UPDATE actions SET reviewer = 'x'", "DELETE FROM actions"])
def test_the_history_is_append_only(workspace, project, statement):
    workspace.history.record_decisions(project, [Decision(build_key("a", "b"), "accepted")])
    with pytest.raises(WorkspaceError, match="append-only"), workspace.database.write() as connection:
        connection.execute(statement)


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions")
def test_the_database_and_its_journal_are_private_in_a_public_directory(tmp_path):
    tmp_path.chmod(0o755)
    path = Workspace(tmp_path).database.path
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    path.chmod(0o644)
    with Workspace(tmp_path).database.write() as connection:
        connection.execute("INSERT INTO projects VALUES ('a', 'b', 'c')")
        assert [stat.S_IMODE(file.stat().st_mode) for file in tmp_path.glob("workspace.*")] == [0o600] * 2


def test_a_transaction_is_flushed_through_the_drive_cache(workspace):
    with workspace.database.write() as connection:
        assert connection.execute("PRAGMA fullfsync").fetchone()[0] == 1
