"""The export job: `export_changes` in every format, for the run or the current file that the job refers to."""

import zlib

from msgspec import Struct

from ontosub.export import ClashError, ExportError, ExportFormat, ExportSource, SkippedEdge, export_changes
from ontosub.formats import read
from ontosub.jobs.kinds.current import load_classification
from ontosub.jobs.kinds.run import load_upload
from ontosub.ontology import AxiomChange
from ontosub.progress import Progress
from ontosub.reasoning import JointCheck
from ontosub.storage.database import WorkspaceError, translate_errors
from ontosub.storage.jobs import Job
from ontosub.storage.run_options import RunOptions
from ontosub.workspace import Workspace

MAX_PREVIEW_LINES = 600
_MAX_PREVIEW_LINE_LENGTH = 400
_REPORT_NAME = "report.json"
_TEXT_FORMAT_NAMES: dict[ExportFormat, str] = {"robot": "ROBOT template", "kgcl": "KGCL file"}


class ExportFile(Struct, frozen=True):
    """A result file, which is stored under the name of its format."""

    download_name: str
    checksum: int


class ExportReport(Struct, frozen=True):
    """The outcome of an export job. If edges clash, it has no files."""

    check: JointCheck
    skipped: list[SkippedEdge]
    notes: list[str]
    addition_count: int = 0
    removal_count: int = 0
    preview: list[str] = []
    """The first lines of the diff."""
    files: dict[ExportFormat, ExportFile] = {}


def perform_job(workspace: Workspace, job: Job, progress: Progress) -> None:
    """Export the `AxiomChange` list in the arguments of `job`, and save the files and an `ExportReport`."""
    progress("Loading the ontology", 0)
    source = _load_source(workspace, workspace.jobs.get_source_job(job), progress)
    changes = job.decode_arguments(list[AxiomChange])
    try:
        export = export_changes(source, changes)
    except ClashError as error:
        job.save_result(
            _REPORT_NAME, ExportReport(error.validation.check, error.validation.skipped, error.validation.notes)
        )
        return
    validation = export.validation
    downloads: dict[ExportFormat, tuple[str, bytes]] = {"ontology": export.download, "diff": export.diff_download}
    notes = list(validation.notes)
    for export_format, name in _TEXT_FORMAT_NAMES.items():
        try:
            text_export = export_changes(source, changes, export_format)
        except ClashError:
            notes.append(f"There is no {name}: it cannot remove an old parent that clashes with a new one.")
        except ExportError as error:
            notes.append(f"There is no {name}. {error}")
        else:
            downloads[export_format] = text_export.download
            notes += [f"{name}: {skip.message}" for skip in text_export.skipped if skip not in export.skipped]
            notes += [f"{name}: {note}" for note in text_export.notes if note not in export.notes]
    files = {}
    for export_format, (name, data) in downloads.items():
        (job.result_directory / export_format).write_bytes(data)
        files[export_format] = ExportFile(name, zlib.crc32(data))
    preview = [line[:_MAX_PREVIEW_LINE_LENGTH].rstrip("\r") for line in export.diff.split("\n", MAX_PREVIEW_LINES)[:-1]]
    counts = len(validation.added), len(validation.removed)
    job.save_result(_REPORT_NAME, ExportReport(validation.check, validation.skipped, notes, *counts, preview, files))


def _load_source(workspace: Workspace, target: Job, progress: Progress) -> ExportSource:
    """Parse the upload of `target` again, since an earlier release may have saved its ontology with fewer axioms."""
    run = workspace.jobs.get_finished_run(target.project)
    options = run.decode_arguments(RunOptions) if run else RunOptions()
    upload = load_upload(target)
    ontology = read(upload, language=options.language, own=options.own, progress=progress)
    classification = load_classification(target)
    return ExportSource(upload, ontology, classification if classification.ontology == ontology else None, progress)


def load_report(job: Job) -> ExportReport:
    """Return the report of the finished `job`. Raise a `WorkspaceError` if a file does not match its checksum."""
    report = job.load_result(_REPORT_NAME, ExportReport)
    for export_format, file in report.files.items():
        with translate_errors(job.result_directory):
            if zlib.crc32((job.result_directory / export_format).read_bytes()) != file.checksum:
                raise WorkspaceError("The saved export is damaged.")
    return report
