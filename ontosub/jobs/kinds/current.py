"""The ``current`` job: parses and classifies the curator's current file, which is then the export target."""

from ontosub.jobs.kinds.run import load_ontology, load_run, parse_upload
from ontosub.progress import Progress
from ontosub.reasoning import Classification, classify
from ontosub.storage.jobs import Job
from ontosub.storage.run_options import RunOptions
from ontosub.workspace import Workspace

_CLASSIFICATION_FILE = "classification.msgpack"


def perform_job(workspace: Workspace, job: Job, progress: Progress) -> None:
    """Parse the upload of `job` with the options of the run under review."""
    run = workspace.jobs.get_finished_run(job.project)
    ontology = parse_upload(job, run.decode_arguments(RunOptions) if run else RunOptions(), progress)
    classify(ontology, progress=progress).save(job.result_directory / _CLASSIFICATION_FILE)


def load_classification(target: Job) -> Classification:
    """Return the classification of the export target `target`: a ``run`` or a ``current`` job."""
    if target.kind == "run":
        return load_run(target).classification
    return Classification.load(target.result_directory / _CLASSIFICATION_FILE, load_ontology(target))
