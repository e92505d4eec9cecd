"""The repositories that share one database."""

from pathlib import Path

from ontosub.storage.database import Database
from ontosub.storage.history import History
from ontosub.storage.jobs import JobRepository
from ontosub.storage.projects import ProjectRepository


class Repositories:
    """The projects, jobs and history in the directory `home`. Any number of threads and processes may share it."""

    def __init__(self, home: Path) -> None:
        self.home, self.database = home, Database(home / "workspace.sqlite3")
        self.projects = ProjectRepository(self.database, home / "projects")
        self.jobs = JobRepository(self.database, self.projects)
        self.history = History(self.database)
