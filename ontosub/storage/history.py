"""The append-only table of reviewers' actions. An undo is one more row."""

import sqlite3
from collections.abc import Iterable

import msgspec
from msgspec import structs

from ontosub.review.actions import Action, Decision, RootMark
from ontosub.storage.database import Database, get_timestamp

_COLUMNS = "reviewer, at, decisions, undoes, client_id, root_marks"
_decode_decisions = msgspec.json.Decoder(tuple[Decision, ...]).decode
_decode_root_marks = msgspec.json.Decoder(tuple[RootMark, ...]).decode


class History:
    """The actions of every project."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def record_decisions(self, project_id: str, decisions: Iterable[Decision], reviewer: str = "") -> None:
        """Append `decisions` by `reviewer` as one action, without validation."""
        self.append_action(project_id, Action(reviewer=reviewer, decisions=tuple(decisions)))

    def append_action(self, project_id: str, action: Action, expected_revision: int | None = None) -> bool:
        """Append `action` with the current time, and flush it to disk.

        Return False and append nothing if `expected_revision` is given and is not the id of the project's
        latest action (0 for an empty history).
        """
        at, author = get_timestamp(), action.reviewer
        decisions = tuple(
            structs.replace(d, contributor=d.contributor or author, at=d.at or at) for d in action.decisions
        )
        with self._database.write() as connection:
            query = "SELECT coalesce(max(id), 0) FROM actions WHERE project = ?"
            if expected_revision not in (None, connection.execute(query, (project_id,)).fetchone()[0]):
                return False
            _insert_action(connection, project_id, structs.replace(action, at=at, decisions=decisions))
        return True

    def restore_actions(self, project_id: str, actions: Iterable[Action]) -> None:
        """Append the `actions` of another workspace under new ids, with their own reviewers and times."""
        new_ids: dict[int | None, int | None] = {}
        with self._database.write() as connection:
            for action in actions:
                new_action = structs.replace(action, undoes=new_ids.get(action.undoes))
                new_ids[action.id] = _insert_action(connection, project_id, new_action)

    def list_actions(self, project_id: str, after_id: int = 0) -> list[Action]:
        """Return the actions of `project_id` whose id is greater than `after_id`, oldest first."""
        query = f"SELECT id, {_COLUMNS} FROM actions WHERE project = ? AND id > ? ORDER BY id"
        with self._database.read() as connection:
            rows = connection.execute(query, (project_id, after_id)).fetchall()
        return [
            Action(action_id, reviewer, at, _decode_decisions(decisions), undoes, client_id, _decode_root_marks(marks))
            for action_id, reviewer, at, decisions, undoes, client_id, marks in rows
        ]


def _insert_action(connection: sqlite3.Connection, project_id: str, action: Action) -> int | None:
    """Insert `action`, ignoring its `id`, and return the id that the database assigns."""
    decisions, root_marks = (msgspec.json.encode(items).decode() for items in (action.decisions, action.root_marks))
    row = (project_id, action.reviewer, action.at, decisions, action.undoes, action.client_id, root_marks)
    return connection.execute(f"INSERT INTO actions (project, {_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?)", row).lastrowid
