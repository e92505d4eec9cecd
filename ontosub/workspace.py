"""The directory that holds all projects, with their jobs and decisions."""

import os
from pathlib import Path

from platformdirs import user_data_path

from ontosub.storage.repositories import Repositories


class Workspace(Repositories):
    """The repositories in `home`: by default ``ONTOSUB_HOME``, or else ``ontosub`` in the user's data directory."""

    def __init__(self, home: Path | None = None) -> None:
        directory = home or os.environ.get("ONTOSUB_HOME") or user_data_path("ontosub", appauthor=False)
        super().__init__(Path(directory).expanduser().resolve())
