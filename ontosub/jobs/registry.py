"""The registry of job kinds.

Each kind is a module with ``perform_job(workspace, job, progress)``, which decodes the job's arguments,
writes files into its result directory, and raises an `OntoSubError` to report a failure to the user.
"""

from typing import NamedTuple

from ontosub.storage.database import WorkspaceError


class JobKind(NamedTuple):
    """How jobs of one kind are executed."""

    module_name: str
    """Imported only by the worker, so that the server does not load the job's libraries."""
    low_priority: bool = False


JOB_KINDS = {
    "run": JobKind("ontosub.jobs.kinds.run"),
    "current": JobKind("ontosub.jobs.kinds.current"),
    "map": JobKind("ontosub.jobs.kinds.map", low_priority=True),
    "evaluation": JobKind("ontosub.jobs.kinds.evaluation", low_priority=True),
    "export": JobKind("ontosub.jobs.kinds.export"),
}
"""The keys are stored in the database, and must not change."""


def get_job_kind(name: str) -> JobKind:
    """Return the job kind registered as `name`, or raise `WorkspaceError`."""
    if name not in JOB_KINDS:
        raise WorkspaceError(f"Unknown job kind {name!r}. Expected one of: {', '.join(JOB_KINDS)}.")
    return JOB_KINDS[name]
