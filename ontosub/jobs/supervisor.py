"""Starts a worker process for each job, and reaps ended workers and orphaned jobs."""

import logging
import os
import shutil
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

import ontosub
from ontosub.storage.database import DISK_FULL_MESSAGE, WorkspaceError
from ontosub.storage.jobs import Job
from ontosub.workspace import Workspace

EXIT_WRITE_FAILED = 3
"""The exit status of a worker that could not write its error to the database."""
INTERRUPTED_MESSAGE = "OntoSub was stopped before this had finished."
_KILLED_MESSAGE = "The worker process ended without finishing, which often means that memory ran out."
_POLL_INTERVAL_SECONDS = 0.1

logger = logging.getLogger(__name__)


class Supervisor:
    """Runs the jobs of `workspace` for the duration of its ``with`` block.

    Each job has its own process, so cancellation is immediate, a crash is isolated, and all memory is
    released. One job of each kind runs at a time: a map never waits for a run, and two runs never
    compete for memory. If several servers share `workspace`, a file lock elects one supervisor, and
    another takes over when it exits. With `standby`, an idle worker preloads its libraries.
    """

    def __init__(self, workspace: Workspace, *, standby: bool = True) -> None:
        self._workspace = workspace
        self._uses_standby = standby
        self._standby_worker: subprocess.Popen[bytes] | None = None
        self._workers: dict[str, tuple[Job, subprocess.Popen[bytes]]] = {}
        self._stop_event = threading.Event()
        self._thread = threading.Thread(target=self._run_loop, name="supervisor", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stop_event.set()
        self._thread.join()

    def _run_loop(self) -> None:
        lock = FileLock(self._workspace.home / "supervisor.lock", mode=0o600)
        last_error = ""
        while not self._stop_event.is_set():
            try:
                if not lock.is_locked:
                    lock.acquire(blocking=False)
                self._reap_workers()
                self._start_queued_jobs()
            except Timeout:
                pass
            except Exception as error:
                # The next iteration repeats the step, so jobs resume once the disk has free space.
                if str(error) != last_error:
                    logger.warning(last_error := str(error))
            self._stop_event.wait(_POLL_INTERVAL_SECONDS)
        if lock.is_locked:
            self._stop_workers()
            lock.release()

    def _stop_workers(self) -> None:
        for _, process in self._workers.values():
            _terminate_worker(process)
        if self._standby_worker:
            _terminate_worker(self._standby_worker)
        self._workers.clear()
        with suppress(WorkspaceError):
            self._reap_workers()

    def _reap_workers(self) -> None:
        jobs = self._workspace.jobs
        running_jobs = {job.id: job for job in jobs.list_jobs_in_state("running")}
        for job, process in list(self._workers.values()):
            if running_jobs.pop(job.id, None) and process.poll() is None:
                continue
            _terminate_worker(process)
            self._clean_up_job(job)
            jobs.finish_job(job.id, DISK_FULL_MESSAGE if process.returncode == EXIT_WRITE_FAILED else _KILLED_MESSAGE)
            del self._workers[job.kind]
        for job in running_jobs.values():
            self._clean_up_job(job)
            jobs.finish_job(job.id, INTERRUPTED_MESSAGE)

    def _clean_up_job(self, job: Job) -> None:
        """Delete the partial results of `job`, or if it is a finished run, supersede the earlier runs."""
        stored_job = self._workspace.jobs.get_job(job.id)
        if stored_job is None:
            is_project_deleted = self._workspace.projects.get_project(job.project) is None
            shutil.rmtree(job.directory.parent if is_project_deleted else job.directory, ignore_errors=True)
        elif stored_job.state != "done":
            shutil.rmtree(job.result_directory, ignore_errors=True)
        elif job.kind == "run":
            self._workspace.jobs.supersede_earlier_runs(stored_job)

    def _start_queued_jobs(self) -> None:
        for job in self._workspace.jobs.list_jobs_in_state("queued"):
            if job.kind not in self._workers and self._workspace.jobs.claim_job(job.id):
                process = self._acquire_worker()
                self._workers[job.kind] = job, process
                assert process.stdin
                process.stdin.write(f"{job.id}\n".encode())
        # Importing the numerical libraries takes seconds, so an idle worker does it ahead of time.
        if self._uses_standby and not self._workers and self._standby_worker is None:
            self._standby_worker = self._spawn_worker()

    def _acquire_worker(self) -> subprocess.Popen[bytes]:
        process, self._standby_worker = self._standby_worker, None
        return process if process and process.poll() is None else self._spawn_worker()

    def _spawn_worker(self) -> subprocess.Popen[bytes]:
        # With this working directory, a worker imports the same package and no module of the user's.
        return subprocess.Popen(
            [sys.executable, "-m", "ontosub.jobs.worker", str(self._workspace.home)],
            cwd=Path(ontosub.__file__).parents[1],
            stdin=subprocess.PIPE,
            bufsize=0,
            # Not a new session: Linux autogrouping schedules sessions equally, regardless of niceness.
            process_group=0,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )


def kill_process_tree(worker_pid: int) -> None:
    """Kill the process `worker_pid` and its descendants, such as a reasoner."""
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(worker_pid)], capture_output=True, check=False)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(worker_pid, signal.SIGKILL)


def _terminate_worker(process: subprocess.Popen[bytes]) -> None:
    if process.stdin and not process.stdin.closed:
        kill_process_tree(process.pid)
        process.wait()
        process.stdin.close()
