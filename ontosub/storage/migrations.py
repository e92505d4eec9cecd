"""The schema of the database, as the statements that create each version."""

import msgspec

from ontosub.ontology import Edge
from ontosub.proposals import MissingParent

MIGRATION_CLIENT_ID = "version-1"
"""The `client_id` of the action that holds version 1's root marks, which had no author. No reviewer can undo it."""

_UPDATE_TRIGGER = """CREATE TRIGGER actions_are_not_changed BEFORE UPDATE ON actions
        BEGIN SELECT RAISE(ABORT, 'the history is append-only'); END"""
_VERSION_1 = (
    "CREATE TABLE projects (id TEXT PRIMARY KEY, name TEXT NOT NULL, created TEXT NOT NULL)",
    """CREATE TABLE marks (
        project TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
        mark TEXT NOT NULL, iri TEXT NOT NULL, PRIMARY KEY (project, mark, iri))""",
    """CREATE TABLE replacements (
        project TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
        term TEXT NOT NULL, replacement TEXT NOT NULL, PRIMARY KEY (project, term, replacement))""",
    """CREATE TABLE jobs (
        id TEXT PRIMARY KEY, project TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
        kind TEXT NOT NULL, run TEXT NOT NULL, arguments TEXT NOT NULL, files TEXT NOT NULL, uploaded TEXT NOT NULL,
        state TEXT NOT NULL, stage TEXT NOT NULL DEFAULT '', done REAL NOT NULL DEFAULT 0,
        error TEXT NOT NULL DEFAULT '')""",
    "CREATE INDEX jobs_by_state ON jobs (state)",
    """CREATE TABLE actions (
        id INTEGER PRIMARY KEY AUTOINCREMENT, project TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
        reviewer TEXT NOT NULL, at TEXT NOT NULL, decisions TEXT NOT NULL, undoes INTEGER)""",
    "CREATE INDEX actions_by_project ON actions (project, id)",
    _UPDATE_TRIGGER,
    """CREATE TRIGGER actions_go_only_with_their_project BEFORE DELETE ON actions
        WHEN EXISTS (SELECT 1 FROM projects WHERE id = OLD.project)
        BEGIN SELECT RAISE(ABORT, 'the history is append-only'); END""",
)
_VERSION_2 = (
    "ALTER TABLE actions ADD COLUMN client_id TEXT NOT NULL DEFAULT ''",
    "ALTER TABLE actions ADD COLUMN root_marks TEXT NOT NULL DEFAULT '[]'",
    f"""INSERT INTO actions (project, reviewer, at, decisions, client_id, root_marks)
        SELECT project, '', created, '[]', '{MIGRATION_CLIENT_ID}', json_group_array(json_object('iri', iri))
        FROM marks JOIN projects ON projects.id = project WHERE mark = 'root' GROUP BY project""",
    "DROP TABLE marks",
    "DROP TRIGGER actions_are_not_changed",
    "UPDATE actions SET decisions = upgrade_decisions(decisions)",
    _UPDATE_TRIGGER,
)
MIGRATIONS = (_VERSION_1, _VERSION_2)
"""The statements that lead to each schema version from the one before. Released entries never change."""


def upgrade_decisions(text: str | bytes) -> str:
    """Convert the JSON array of version 1 decisions in `text`, which name an edge, to decisions with a proposal key."""
    decisions = msgspec.json.decode(text, type=list[dict])
    for decision in decisions:
        decision["key"] = MissingParent(msgspec.convert(decision.pop("edge"), Edge)).key
    return msgspec.json.encode(decisions).decode()
