"""A project as one file, to keep or to open on another machine.

It is a zip of JSON, the uploaded files, and the run's arrays and messages. Nothing in it is code.
"""

import io
import re
import shutil
import zipfile
import zlib
from datetime import datetime
from pathlib import Path

import msgspec
from msgspec import Struct

from ontosub.review.actions import Action, RootMark
from ontosub.storage.database import WorkspaceError, translate_errors
from ontosub.storage.migrations import MIGRATION_CLIENT_ID, upgrade_decisions
from ontosub.storage.projects import Project
from ontosub.storage.repositories import Repositories
from ontosub.storage.run_options import RunOptions

VERSION = 2
MAX_UNPACKED_BYTES = 16 * 2**30
_MAX_MANIFEST_BYTES = 2**29
_MAX_RESULT_COUNT = 1000
_MANIFEST_NAME = "ontosub-project.json"
_RESULT_NAME_PATTERN = re.compile(r"results(/\w[\w-]*(\.\w+)*)+", re.ASCII)


class _VersionHeader(Struct):
    version: int


class _Upload(Struct):
    files: list[str]
    uploaded: str


class _Manifest(_VersionHeader):
    name: str
    files: list[str]
    uploaded: str
    options: RunOptions
    actions: list[Action]
    replacements: dict[str, set[str]]
    current_file: _Upload | None = None
    """The file that exports go into, if it is not the reviewed upload."""
    marks: dict[str, list[str]] = {}
    """Only in version 1, which kept root marks outside the history."""


def is_archive(data: bytes) -> bool:
    """Return whether `data` is an archive, possibly truncated: its first member is the manifest."""
    return data.startswith(b"PK") and data.startswith(_MANIFEST_NAME.encode(), 30)


def pack_project(repositories: Repositories, project: Project) -> bytes:
    """Return an archive of the history of `project`, and of its upload under review with any results."""
    jobs, projects = repositories.jobs, repositories.projects
    run = jobs.get_finished_run(project.id) or jobs.get_latest_run(project.id)
    if run is None:
        raise WorkspaceError("This project has no upload.")
    current = jobs.get_current_file(run)
    manifest = _Manifest(
        VERSION,
        project.name,
        list(run.files),
        run.uploaded,
        run.decode_arguments(RunOptions),
        repositories.history.list_actions(project.id),
        projects.get_replacements(project.id),
        _Upload(list(current.files), current.uploaded) if current else None,
    )
    buffer = io.BytesIO()
    with (
        translate_errors(run.directory),
        zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        archive.writestr(_MANIFEST_NAME, msgspec.json.encode(manifest))
        for directory, job in {"uploads": run, "current": current}.items():
            for index, content in enumerate(job.read_files().values() if job else ()):
                archive.writestr(f"{directory}/{index}", content)
        for path in sorted(run.result_directory.rglob("*")) if run.state == "done" else ():
            if _RESULT_NAME_PATTERN.fullmatch(name := path.relative_to(run.directory).as_posix()) and path.is_file():
                archive.write(path, name)
    return buffer.getvalue()


def unpack_project(repositories: Repositories, data: bytes) -> Project:
    """Create a new project in `repositories` from the archive `data`. On failure, the project is deleted."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            manifest = _read_manifest(archive)
            project = repositories.projects.create_project(manifest.name)
            try:
                _restore_project(repositories, project, manifest, archive)
            except Exception:
                repositories.projects.delete_project(project.id)
                raise
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError, msgspec.DecodeError) as error:
        raise WorkspaceError("This is not an OntoSub project file, or it is damaged.") from error
    return project


def _read_manifest(archive: zipfile.ZipFile) -> _Manifest:
    members = archive.infolist()
    if (
        sum(m.file_size for m in members) > MAX_UNPACKED_BYTES
        or archive.getinfo(_MANIFEST_NAME).file_size > _MAX_MANIFEST_BYTES
    ):
        raise WorkspaceError(f"This project unpacks to more than the limit of {MAX_UNPACKED_BYTES // 2**30} GB.")
    text = archive.read(_MANIFEST_NAME)
    if (version := msgspec.json.decode(text, type=_VersionHeader).version) > VERSION:
        raise WorkspaceError("This project was saved by a newer OntoSub. Upgrade OntoSub to open it.")
    fields = msgspec.json.decode(text)
    if version == 1:
        fields["actions"] = [
            action | {"decisions": msgspec.json.decode(upgrade_decisions(msgspec.json.encode(action["decisions"])))}
            for action in msgspec.convert(fields["actions"], list[dict])
        ]
    manifest = msgspec.convert(fields, _Manifest)
    decisions = [decision for action in manifest.actions for decision in action.decisions]
    for time in (
        manifest.uploaded,
        (manifest.current_file or manifest).uploaded,
        *(a.at for a in manifest.actions),
        *(d.at for d in decisions),
    ):
        datetime.fromisoformat(time)
    if any(decision.proposal.key != decision.key for decision in decisions):
        raise ValueError("A proposal key is not in canonical form.")
    return manifest


def _restore_project(
    repositories: Repositories, project: Project, manifest: _Manifest, archive: zipfile.ZipFile
) -> None:
    repositories.history.restore_actions(project.id, manifest.actions)
    repositories.projects.store_replacements(project.id, manifest.replacements)
    if root_iris := manifest.marks.get("root"):
        repositories.history.append_action(
            project.id, Action(client_id=MIGRATION_CLIENT_ID, root_marks=tuple(map(RootMark, root_iris)))
        )
    results = [name for name in archive.namelist() if _RESULT_NAME_PATTERN.fullmatch(name)][:_MAX_RESULT_COUNT]
    run = repositories.jobs.submit_job(
        project.id,
        "run",
        manifest.options,
        files=_read_files(archive, "uploads", manifest.files),
        uploaded=manifest.uploaded,
        state="done" if results else "queued",
    )
    for name in results:
        _extract_member(archive, name, run.directory / name)
    if current := manifest.current_file:
        files = _read_files(archive, "current", current.files)
        repositories.jobs.submit_job(project.id, "current", files=files, uploaded=current.uploaded)


def _read_files(archive: zipfile.ZipFile, directory: str, names: list[str]) -> dict[str, bytes]:
    return {name: archive.read(f"{directory}/{index}") for index, name in enumerate(names)}


def _extract_member(archive: zipfile.ZipFile, name: str, path: Path) -> None:
    with translate_errors(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        with archive.open(name) as member, path.open("wb") as file:
            shutil.copyfileobj(member, file)
