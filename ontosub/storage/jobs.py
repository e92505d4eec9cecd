"""The job queue. A job's state is a database row, and its uploads and results are files in its directory."""

import shutil
import sqlite3
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from ontosub.atomic import open_atomic
from ontosub.storage.database import Database, WorkspaceError, generate_id, translate_errors
from ontosub.storage.projects import ProjectRepository

type JobState = Literal["queued", "running", "done", "failed", "cancelled", "unconfirmed", "superseded"]
"""An ``unconfirmed`` job has stopped until its user confirms it. A ``superseded`` job retains only its upload."""
_RETAINED_COUNTS = {"export": 3}
"""The number of earlier jobs of a kind that a project keeps, since another tab may display them. By default all."""


class ConfirmationRequiredError(WorkspaceError):
    """Raised by a job that must not continue before its user has confirmed it."""


class Job(Struct, frozen=True):
    """A snapshot of a row of the ``jobs`` table. The fields other than `directory` are its columns."""

    id: str
    project: str
    kind: str
    """A key of `JOB_KINDS`."""
    run: str
    """The id of the job whose results are this job's input. Empty if the input is an upload."""
    arguments: str
    """JSON."""
    files: tuple[str, ...]
    """The names of the uploaded files."""
    uploaded: str
    """The time of the upload, in ISO 8601."""
    state: JobState
    stage: str
    done: float
    """The completed fraction of `stage`."""
    error: str
    directory: Path

    @property
    def is_active(self) -> bool:
        """Whether the job is queued or running."""
        return self.state in {"queued", "running"}

    @property
    def result_directory(self) -> Path:
        """The directory that the job writes to."""
        return self.directory / "results"

    @property
    def upload_key(self) -> tuple[str, tuple[str, ...]]:
        """The time and file names of the upload. Jobs with equal keys hold copies of the same files."""
        return self.uploaded, self.files

    @property
    def confirmation_path(self) -> Path:
        """The marker file that exists once the user has confirmed the job."""
        return self.directory / "confirmed"

    def decode_arguments[T](self, argument_type: type[T]) -> T:
        """Decode the job's arguments as `argument_type`."""
        return msgspec.json.decode(self.arguments, type=argument_type)

    def save_result(self, file_name: str, result: object) -> None:
        """Write `result` as JSON to `file_name`, atomically, because a page may read it while the job runs."""
        with open_atomic(self.result_directory / file_name) as file:
            file.write(msgspec.json.encode(result))

    def load_result[T](self, file_name: str, result_type: type[T]) -> T:
        """Decode the result `file_name` as `result_type`, or raise `WorkspaceError`."""
        try:
            return msgspec.json.decode((self.result_directory / file_name).read_bytes(), type=result_type)
        except (OSError, ValueError, msgspec.DecodeError) as error:
            raise WorkspaceError(f"The saved result {file_name} is missing or damaged.") from error

    def read_files(self) -> dict[str, bytes]:
        """Return the contents of the uploaded files by name."""
        with translate_errors(self.directory):
            return {name: _get_upload_path(self.directory, index).read_bytes() for index, name in enumerate(self.files)}


class JobRepository:
    """The repository of the jobs of all projects. Lists are in order of submission."""

    def __init__(self, database: Database, projects: ProjectRepository) -> None:
        self._database = database
        self._projects = projects

    def submit_job(
        self,
        project_id: str,
        kind: str,
        arguments: object = None,
        *,
        run: str = "",
        files: Mapping[str, bytes] | None = None,
        uploaded: str = "",
        state: JobState = "queued",
    ) -> Job:
        """Store `files` and queue a job of `kind`. `arguments` is any value that msgspec can encode as JSON."""
        job_id, files, uploaded = generate_id(), files or {}, uploaded or self._generate_upload_time(project_id)
        directory = self._projects.get_directory(project_id) / job_id
        row = (job_id, project_id, kind, run, _encode_json(arguments), _encode_json(list(files)), uploaded, state)
        try:
            _write_uploads(directory, files)
            with self._database.write() as connection:
                connection.execute("INSERT INTO jobs VALUES (?, ?, ?, ?, ?, ?, ?, ?, '', 0, '')", row)
                return self._parse_row(connection.execute("SELECT * FROM jobs WHERE id = ?", (job_id,)).fetchone())
        except Exception:
            shutil.rmtree(directory, ignore_errors=True)
            raise

    def find_job(self, source: Job, kind: str, arguments: object = None) -> Job | None:
        """Return the latest job of `kind` with these `arguments` on the results of `source`, in any state."""
        return self._select_latest("run = ? AND kind = ? AND arguments = ?", source.id, kind, _encode_json(arguments))

    def request_job(self, source: Job, kind: str, arguments: object = None) -> Job:
        """Return the job of `kind` with these `arguments` on the results of `source`, and queue it if there is none."""
        if job := self.find_job(source, kind, arguments):
            return job
        job = self.submit_job(source.project, kind, arguments, run=source.id)
        if (retained_count := _RETAINED_COUNTS.get(kind)) is not None:
            for earlier_job in self._list_earlier_jobs(job)[::-1][retained_count:]:
                self.delete_job(earlier_job)
        return job

    def get_job(self, job_id: str) -> Job | None:
        """Return the job with `job_id`, or None if it has been deleted."""
        return self._select_latest("id = ?", job_id)

    def get_source_job(self, job: Job) -> Job:
        """Return the job whose results are the input of `job`."""
        if (source := self.get_job(job.run)) and source.state != "superseded":
            return source
        raise WorkspaceError("The run that this job depends on has been superseded by a newer run.")

    def list_jobs(self, project_id: str, kind: str) -> list[Job]:
        """Return the jobs of `kind` in the project with `project_id`."""
        return self._select_jobs("project = ? AND kind = ?", project_id, kind)

    def list_jobs_in_state(self, state: JobState) -> list[Job]:
        """Return the jobs of all projects that are in `state`."""
        return self._select_jobs("state = ?", state)

    def get_latest_run(self, project_id: str) -> Job | None:
        """Return the last run submitted for `project_id`, which may be unfinished or have failed."""
        return self._select_latest("project = ? AND kind = 'run' AND state != 'superseded'", project_id)

    def get_finished_run(self, project_id: str) -> Job | None:
        """Return the run under review for `project_id`: the latest that is done."""
        return self._select_latest("project = ? AND kind = 'run' AND state = 'done'", project_id)

    def get_current_file(self, run: Job) -> Job | None:
        """Return the job of the current file that was uploaded after the files of `run`, if there is one."""
        condition = "project = ? AND kind = 'current' AND state != 'superseded' AND uploaded >= ?"
        return self._select_latest(condition, run.project, run.uploaded)

    def list_uploads(self, project_id: str) -> list[Job]:
        """Return the jobs that hold uploaded files in the project with `project_id`."""
        return self._select_jobs("project = ? AND files != '[]'", project_id)

    def cancel_job(self, job_id: str) -> None:
        """Cancel the job with `job_id` if it is queued or running."""
        self._update_job(job_id, "state = 'cancelled'", "state IN ('queued', 'running')")

    def retry_job(self, job_id: str) -> None:
        """Queue the job with `job_id` again if it has ended, also if it is done and its results are damaged."""
        condition = "state NOT IN ('queued', 'running', 'superseded')"
        self._update_job(job_id, "state = 'queued', stage = '', done = 0, error = ''", condition)

    def confirm_job(self, job: Job) -> None:
        """Record the user's confirmation of `job`, and queue it again."""
        with translate_errors(job.directory):
            job.confirmation_path.touch(0o600)
        self.retry_job(job.id)

    def claim_job(self, job_id: str) -> bool:
        """Set the job with `job_id` to running, and return whether it was still queued."""
        return self._update_job(job_id, "state = 'running'", "state = 'queued'")

    def report_progress(self, job_id: str, stage: str, fraction: float) -> None:
        """Record that the running job with `job_id` has completed `fraction` of `stage`."""
        self._update_job(job_id, "stage = ?, done = ?", "state = 'running'", stage, min(max(float(fraction), 0.0), 1.0))

    def finish_job(self, job_id: str, error: str = "", error_state: JobState = "failed") -> None:
        """Set the job with `job_id` to done, or with an `error` to `error_state`, if it is still running."""
        self._update_job(job_id, "state = ?, error = ?", "state = 'running'", error_state if error else "done", error)

    def delete_job(self, job: Job) -> None:
        """Delete `job` and its dependents, with their files."""
        self._remove_dependents(job)
        with self._database.write() as connection:
            connection.execute("DELETE FROM jobs WHERE id = ?", (job.id,))
        shutil.rmtree(job.directory, ignore_errors=True)

    def supersede_job(self, job: Job) -> None:
        """Stop `job`, and delete its results and dependents. Its upload is kept."""
        self._update_job(job.id, "state = 'superseded'", "TRUE")
        self._remove_dependents(job)
        shutil.rmtree(job.result_directory, ignore_errors=True)

    def supersede_earlier_runs(self, run: Job) -> None:
        """Supersede the runs that precede `run`, and delete those whose files it has a copy of.

        The run under review is kept until `run` is done. The current file is then parsed again, with its options.
        """
        for earlier_run in self._list_earlier_jobs(run):
            if run.state == "done" or earlier_run.state != "done":
                (self.delete_job if earlier_run.upload_key == run.upload_key else self.supersede_job)(earlier_run)
        if run.state == "done" and (current_file := self.get_current_file(run)) and current_file.state == "done":
            self._remove_dependents(current_file)
            self.retry_job(current_file.id)

    def _generate_upload_time(self, project_id: str) -> str:
        """Return the current time, or later: uploads are ordered by it, and an archive may come from a fast clock."""
        times = [datetime.fromisoformat(job.uploaded).astimezone(UTC) for job in self.list_uploads(project_id)]
        return max([datetime.now(UTC), *(time + timedelta(microseconds=1) for time in times)]).isoformat()

    def _remove_dependents(self, job: Job) -> None:
        """Delete the jobs that were computed from the results of `job`. Jobs that hold an upload are kept."""
        for dependent in self._select_jobs("run = ? AND files = '[]'", job.id):
            self.delete_job(dependent)

    def _list_earlier_jobs(self, job: Job) -> list[Job]:
        condition = "project = ? AND kind = ? AND rowid < (SELECT rowid FROM jobs WHERE id = ?)"
        return self._select_jobs(condition, job.project, job.kind, job.id)

    def _update_job(self, job_id: str, assignments: str, condition: str, *parameters: object) -> bool:
        with self._database.write() as connection:
            statement = f"UPDATE jobs SET {assignments} WHERE {condition} AND id = ?"
            return connection.execute(statement, (*parameters, job_id)).rowcount > 0

    def _select_jobs(self, condition: str, *parameters: str) -> list[Job]:
        with self._database.read() as connection:
            rows = connection.execute(f"SELECT * FROM jobs WHERE {condition} ORDER BY rowid", parameters)
            return [self._parse_row(row) for row in rows]

    def _select_latest(self, condition: str, *parameters: str) -> Job | None:
        jobs = self._select_jobs(condition, *parameters)
        return jobs[-1] if jobs else None

    def _parse_row(self, row: sqlite3.Row) -> Job:
        file_names = tuple(msgspec.json.decode(row["files"]))
        return Job(
            **{**dict(row), "files": file_names}, directory=self._projects.get_directory(row["project"]) / row["id"]
        )


def _get_upload_path(directory: Path, index: int) -> Path:
    # Files are stored by index, so that a name from a browser never becomes a path.
    return directory / f"upload-{index}"


def _write_uploads(directory: Path, files: Mapping[str, bytes]) -> None:
    with translate_errors(directory):
        for index, content in enumerate(files.values()):
            directory.mkdir(0o700, parents=True, exist_ok=True)
            with open_atomic(path := _get_upload_path(directory, index)) as file:
                file.write(content)
            path.chmod(0o600)


def _encode_json(value: object) -> str:
    return msgspec.json.encode(value, order="deterministic").decode()
