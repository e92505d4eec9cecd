"""The projects of a workspace. A project is one ontology through its releases."""

import re
import shutil
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from ontosub.storage.database import Database, WorkspaceError, generate_id, get_timestamp, translate_errors


class Project(Struct, frozen=True):
    """A row of the ``projects`` table, which owns jobs and actions."""

    id: str
    name: str
    created: str

    def build_file_name(self, suffix: str) -> str:
        """Return a portable download name that ends with `suffix`.

        >>> Project("1", "eco-edit.owl (new)", "").build_file_name(".ontosub")
        'eco-edit-owl-new.ontosub'
        """
        return re.sub(r"\W+", "-", self.name).strip("-")[:80] + suffix


class ProjectRepository:
    """The repository of projects. Their files are under `root_directory`, which only its owner can access."""

    def __init__(self, database: Database, root_directory: Path) -> None:
        self._database = database
        self._root_directory = root_directory
        with translate_errors(root_directory):
            root_directory.mkdir(0o700, exist_ok=True)
            # An existing workspace directory may be readable by other users.
            with suppress(PermissionError):
                root_directory.chmod(0o700)

    def get_directory(self, project_id: str) -> Path:
        """Return the directory of the project with `project_id`."""
        return self._root_directory / project_id

    def list_projects(self) -> list[Project]:
        """Return every project, newest first."""
        with self._database.read() as connection:
            return [Project(*row) for row in connection.execute("SELECT * FROM projects ORDER BY rowid DESC")]

    def get_project(self, project_id: str) -> Project | None:
        """Return the project with `project_id`, or None if it does not exist."""
        with self._database.read() as connection:
            row = connection.execute("SELECT * FROM projects WHERE id = ?", (project_id,)).fetchone()
        return Project(*row) if row else None

    def create_project(self, name: str) -> Project:
        """Insert an empty project with `name`."""
        project = Project(generate_id(), _normalize_name(name), get_timestamp())
        with self._database.write() as connection:
            connection.execute("INSERT INTO projects VALUES (?, ?, ?)", (project.id, project.name, project.created))
        return project

    def rename_project(self, project_id: str, name: str) -> None:
        """Set the `name` of the project with `project_id`."""
        with self._database.write() as connection:
            connection.execute("UPDATE projects SET name = ? WHERE id = ?", (_normalize_name(name), project_id))

    def delete_project(self, project_id: str) -> None:
        """Delete the project with `project_id`, with its files and history. The supervisor stops its jobs."""
        with self._database.write() as connection:
            connection.execute("PRAGMA secure_delete = ON")
            deleted_count = connection.execute("DELETE FROM projects WHERE id = ?", (project_id,)).rowcount
        if deleted_count:
            shutil.rmtree(self.get_directory(project_id), ignore_errors=True)

    def get_replacements(self, project_id: str) -> dict[str, set[str]]:
        """Return the IRIs that replace each deprecated IRI, from all releases of `project_id`."""
        query, replacements = "SELECT term, replacement FROM replacements WHERE project = ?", defaultdict(set)
        with self._database.read() as connection:
            for term, replacement in connection.execute(query, (project_id,)):
                replacements[term].add(replacement)
        return dict(replacements)

    def store_replacements(self, project_id: str, replacements: Mapping[str, Iterable[str]]) -> None:
        """Store the `replacements` of a release, because a later release may drop the deprecated terms."""
        rows = ((project_id, term, iri) for term, successors in replacements.items() for iri in successors)
        with self._database.write() as connection:
            connection.executemany("INSERT OR IGNORE INTO replacements VALUES (?, ?, ?)", rows)


def _normalize_name(name: str) -> str:
    if not name.strip():
        raise WorkspaceError("A project needs a name.")
    return " ".join(name.split())
