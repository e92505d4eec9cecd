"""The process that executes one job. The supervisor starts it and writes the job's id to its standard input."""

import logging
import os
import shutil
import sys
import threading
import time
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from queue import SimpleQueue

from ontosub.errors import OntoSubError
from ontosub.jobs.registry import JOB_KINDS, get_job_kind
from ontosub.jobs.supervisor import EXIT_WRITE_FAILED, kill_process_tree
from ontosub.progress import Progress
from ontosub.storage.database import WorkspaceError, translate_errors
from ontosub.storage.jobs import ConfirmationRequiredError, Job
from ontosub.workspace import Workspace

_PRELOADED_MODULES = (
    "ontosub.formats",
    "ontosub.pipeline",
    "ontosub.ranking.training",
    "ontosub.ranking.default.ranker",
    "ontosub.ranking.default.fitting",
)
"""The modules that a run needs and that are slow to import."""
_REPORT_INTERVAL_SECONDS = 0.4

logger = logging.getLogger(__name__)


def execute_job(workspace: Workspace, job: Job) -> None:
    """Execute the claimed `job`, and record its final state in `workspace`."""
    try:
        with translate_errors(job.result_directory):
            shutil.rmtree(job.result_directory, ignore_errors=True)
            job.result_directory.mkdir(parents=True)
            import_module(get_job_kind(job.kind).module_name).perform_job(
                workspace, job, _create_progress_callback(workspace, job)
            )
    except Exception as error:
        # On a full disk, this frees space for the error message.
        shutil.rmtree(job.result_directory, ignore_errors=True)
        workspace.jobs.finish_job(
            job.id, _format_error(error), "unconfirmed" if isinstance(error, ConfirmationRequiredError) else "failed"
        )
    else:
        workspace.jobs.finish_job(job.id)


def _format_error(error: Exception) -> str:
    if isinstance(error, OntoSubError):
        return str(error)
    if isinstance(error, MemoryError):
        return "Memory ran out. Close other programs and try again."
    logger.error("A job failed", exc_info=error)
    return f"OntoSub met a fault of its own ({type(error).__name__}). Its terminal has the details."


def _create_progress_callback(workspace: Workspace, job: Job) -> Progress:
    last_stage, next_report_time = "", 0.0

    def report_progress(stage: str, fraction: float) -> None:
        nonlocal last_stage, next_report_time
        if stage != last_stage or time.monotonic() > next_report_time:
            workspace.jobs.report_progress(job.id, stage, fraction)
            last_stage, next_report_time = stage, time.monotonic() + _REPORT_INTERVAL_SECONDS

    return report_progress


def _read_job_ids(pipe_descriptor: int, job_ids: SimpleQueue[str]) -> None:
    """Put each line of `pipe_descriptor` on `job_ids`. At end of file the server has exited, so exit too."""
    with os.fdopen(pipe_descriptor) as lines:
        for line in lines:
            job_ids.put(line.strip())
    kill_process_tree(os.getpid())
    os._exit(1)


def main(workspace_directory: str) -> None:
    """Wait for the id of a job in `workspace_directory`, execute the job and exit."""
    os.umask(0o077)
    # On Windows, loading a library hangs while another thread reads standard input, so the pipe is duplicated.
    pipe_descriptor = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    job_ids: SimpleQueue[str] = SimpleQueue()
    threading.Thread(target=_read_job_ids, args=(pipe_descriptor, job_ids), daemon=True).start()
    workspace = Workspace(Path(workspace_directory))
    for module_name in _PRELOADED_MODULES:
        if job_ids.empty():
            # The job that needs a broken library reports it, where the user can see it.
            with suppress(ImportError):
                import_module(module_name)
    job = workspace.jobs.get_job(job_ids.get())
    if job is None:
        return
    if job.kind in JOB_KINDS and JOB_KINDS[job.kind].low_priority and sys.platform != "win32":
        os.nice(10)
    try:
        execute_job(workspace, job)
    except WorkspaceError:
        sys.exit(EXIT_WRITE_FAILED)


if __name__ == "__main__":
    main(sys.argv[1])
