"""Adds uploads to a project. An upload is deleted only by its user; its results can be recomputed and are not kept."""

from ontosub.storage import archive
from ontosub.storage.database import WorkspaceError
from ontosub.storage.jobs import Job
from ontosub.storage.projects import Project
from ontosub.storage.run_options import RunOptions
from ontosub.workspace import Workspace

type Files = dict[str, bytes]


def start_project(workspace: Workspace, files: Files, options: RunOptions, name: str = "") -> Project:
    """Create a project from `files` and queue its first run. If `files` cannot be stored, no project is left."""
    _reject_archives(files)
    project = workspace.projects.create_project(name or _derive_project_name(files))
    try:
        workspace.jobs.submit_job(project.id, "run", options, files=files)
    except WorkspaceError:
        workspace.projects.delete_project(project.id)
        raise
    return project


def upload_release(workspace: Workspace, previous_run: Job, files: Files) -> Job:
    """Queue a run of `files` with the options of `previous_run`, which stays under review until it is done."""
    _reject_archives(files)
    run = _submit_run(workspace, previous_run.project, previous_run.decode_arguments(RunOptions), files)
    project = workspace.projects.get_project(run.project)
    if project and project.name in previous_run.files and workspace.jobs.get_finished_run(project.id) is None:
        workspace.projects.rename_project(project.id, _derive_project_name(files))
    return run


def rerun_upload(workspace: Workspace, upload: Job, options: RunOptions) -> Job:
    """Queue a run of the files of `upload` with `options`. The run keeps the time of the upload."""
    return _submit_run(workspace, upload.project, options, upload.read_files(), upload.uploaded)


def upload_current_file(workspace: Workspace, project_id: str, files: Files) -> Job:
    """Make `files` the export target of a project, in place of any earlier current file."""
    _reject_archives(files)
    job = workspace.jobs.submit_job(project_id, "current", files=files)
    reset_export_target(workspace, project_id, except_job=job)
    return job


def reset_export_target(workspace: Workspace, project_id: str, except_job: Job | None = None) -> None:
    """Supersede the project's current files other than `except_job`, so that exports no longer use them."""
    for job in workspace.jobs.list_jobs(project_id, "current"):
        if except_job is None or job.id != except_job.id:
            workspace.jobs.supersede_job(job)


def list_unused_uploads(workspace: Workspace, project_id: str) -> list[Job]:
    """Return a job for each upload that is neither reviewed, nor being run, nor the export target, newest first."""
    jobs = workspace.jobs
    finished_run = jobs.get_finished_run(project_id)
    used_jobs = finished_run, jobs.get_latest_run(project_id), finished_run and jobs.get_current_file(finished_run)
    uploads = {job.upload_key: job for job in jobs.list_uploads(project_id)}
    unused_keys = uploads.keys() - {job.upload_key for job in used_jobs if job}
    return [uploads[key] for key in sorted(unused_keys, reverse=True)]


def delete_upload(workspace: Workspace, upload: Job) -> None:
    """Delete every copy of the files of `upload`, unless they have come into use since the page listed them."""
    if any(job.upload_key == upload.upload_key for job in list_unused_uploads(workspace, upload.project)):
        for job in workspace.jobs.list_uploads(upload.project):
            if job.upload_key == upload.upload_key:
                workspace.jobs.delete_job(job)


def _submit_run(workspace: Workspace, project_id: str, options: RunOptions, files: Files, uploaded: str = "") -> Job:
    run = workspace.jobs.submit_job(project_id, "run", options, files=files, uploaded=uploaded)
    workspace.jobs.supersede_earlier_runs(run)
    return run


def _derive_project_name(files: Files) -> str:
    return max(files, key=lambda file_name: ("edit" in file_name, len(files[file_name])))


def _reject_archives(files: Files) -> None:
    for file_name, content in files.items():
        if archive.is_archive(content):
            raise WorkspaceError(
                f"{file_name} is a saved OntoSub project, not an ontology. Upload it alone under New project."
            )
