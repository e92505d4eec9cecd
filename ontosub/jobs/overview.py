"""The status of a project, computed without loading its ontology."""

from contextlib import suppress

from msgspec import Struct

from ontosub.jobs.kinds.run import PROPOSAL_KEYS_FILE, QUEUE_SIZE_FILE, SUMMARY_FILE
from ontosub.ontology.summary import Summary
from ontosub.review.actions import replay_actions
from ontosub.storage.database import WorkspaceError
from ontosub.storage.jobs import Job
from ontosub.storage.projects import Project
from ontosub.workspace import Workspace


class ProjectOverview(Struct):
    """The runs and the review progress of a project."""

    project: Project
    latest_job: Job | None
    """The run that was submitted last."""
    finished_job: Job | None
    """The run under review."""
    accepted_count: int
    """The number of accepted edges, in all releases."""
    summary: Summary | None = None
    suggestion_count: int | None = None
    decided_count: int = 0
    """The number of the run's suggestions that have a verdict."""


def build_overview(workspace: Workspace, project: Project) -> ProjectOverview:
    """Return the overview of `project`. Fields whose result file is missing or damaged keep their defaults."""
    decisions = replay_actions(workspace.history.list_actions(project.id)).verdicts
    accepted_count = sum(decision.verdict == "accepted" for decision in decisions.values())
    latest_job, finished_job = workspace.jobs.get_latest_run(project.id), workspace.jobs.get_finished_run(project.id)
    overview = ProjectOverview(project, latest_job, finished_job, accepted_count)
    if job := finished_job or latest_job:
        with suppress(WorkspaceError):
            overview.summary = job.load_result(SUMMARY_FILE, Summary)
            overview.suggestion_count = job.load_result(QUEUE_SIZE_FILE, int)
            if decisions:
                overview.decided_count = len(decisions.keys() & job.load_result(PROPOSAL_KEYS_FILE, set[str]))
    return overview
