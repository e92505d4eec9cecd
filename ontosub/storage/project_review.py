"""Connects a `Review` to the history of its project and the directory of its run."""

from contextlib import suppress
from typing import NamedTuple

from ontosub.reasoning import RetiredByBatch
from ontosub.results import Run
from ontosub.review.actions import Action
from ontosub.review.review import Review
from ontosub.storage.database import WorkspaceError
from ontosub.storage.history import History
from ontosub.storage.jobs import Job
from ontosub.storage.repositories import Repositories

_RETIREMENTS_FILE = "retired.json"


class ProjectReview(Review):
    """The review of `run`, which is the result of `job` in `workspace`."""

    def __init__(self, workspace: Repositories, job: Job, run: Run) -> None:
        self.workspace, self.job, self.project = workspace, job, job.project
        super().__init__(run, _DiskStore(workspace.history, job), workspace.projects.get_replacements(job.project))


class _DiskStore(NamedTuple):
    history: History
    job: Job

    def list_actions(self, after_id: int) -> list[Action]:
        return self.history.list_actions(self.job.project, after_id)

    def append_action(self, action: Action, expected_revision: int) -> bool:
        return self.history.append_action(self.job.project, action, expected_revision)

    def load_retirements(self) -> RetiredByBatch | None:
        with suppress(WorkspaceError):
            return self.job.load_result(_RETIREMENTS_FILE, RetiredByBatch)
        return None

    def save_retirements(self, retirements: RetiredByBatch) -> None:
        with suppress(OSError):
            self.job.save_result(_RETIREMENTS_FILE, retirements)
