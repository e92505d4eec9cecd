"""The ``run`` job: parses an upload and finds its missing edges."""

from msgspec import structs

from ontosub import formats, pipeline
from ontosub.ontology import Ontology, storage
from ontosub.ontology.summary import summarize_ontology
from ontosub.progress import Progress
from ontosub.review.queue import index_suggestions
from ontosub.storage.jobs import ConfirmationRequiredError, Job
from ontosub.storage.run_options import RunOptions
from ontosub.workspace import Workspace

_ONTOLOGY_FILE = "ontology.msgpack"
SUMMARY_FILE, QUEUE_SIZE_FILE, PROPOSAL_KEYS_FILE = "summary.json", "queue-size.json", "proposal-keys.json"
_MIN_SHARED_TERM_FRACTION = 0.5


def perform_job(workspace: Workspace, job: Job, progress: Progress) -> None:
    """Parse, rank and check the upload of `job`. The summary is saved first, so that the page can show it early."""
    options = job.decode_arguments(RunOptions)
    ontology = parse_upload(job, options, progress)
    reviewed_run = workspace.jobs.get_finished_run(job.project)
    if reviewed_run and job.uploaded > reviewed_run.uploaded and not job.confirmation_path.exists():
        _check_same_ontology(job, ontology, reviewed_run)
    job.save_result(SUMMARY_FILE, structs.replace(summarize_ontology(ontology), labels={}))
    run = pipeline.run(ontology, options.settings, progress)
    progress("Saving the results", 0)
    run.save(job.result_directory)
    job.save_result(QUEUE_SIZE_FILE, len(run.suggestions))
    job.save_result(PROPOSAL_KEYS_FILE, list(index_suggestions(run.suggestions)))
    workspace.projects.store_replacements(job.project, ontology.deprecated)
    workspace.jobs.request_job(job, "map", next(iter(run.vectors)))


def parse_upload(job: Job, options: RunOptions, progress: Progress) -> Ontology:
    """Parse the files of `job` with `options`, and save the ontology among its results."""
    ontology = formats.read(load_upload(job), language=options.language, own=options.own, progress=progress)
    storage.save(ontology, job.result_directory / _ONTOLOGY_FILE)
    return ontology


def _check_same_ontology(job: Job, ontology: Ontology, reviewed_run: Job) -> None:
    """Raise `ConfirmationRequiredError` unless `ontology` owns or deprecates half the own terms of `reviewed_run`."""
    try:
        reviewed_iris = _get_own_iris(load_ontology(reviewed_run))
    except storage.StorageError as error:
        raise ConfirmationRequiredError(f"The file cannot be compared with the one under review. {error}") from error
    shared_count = len(reviewed_iris & {*_get_own_iris(ontology), *ontology.deprecated})
    if shared_count < _MIN_SHARED_TERM_FRACTION * len(reviewed_iris):
        raise ConfirmationRequiredError(
            f"{', '.join(job.files)} seems to be a different ontology: it defines {shared_count:,} "
            f"of the {len(reviewed_iris):,} own terms of {', '.join(reviewed_run.files)}. Nothing has been replaced."
        )


def _get_own_iris(ontology: Ontology) -> set[str]:
    return {entity.iri for entity in ontology.entities if entity.own}


def load_upload(job: Job) -> formats.Upload:
    """Return the uploaded files of `job`."""
    return formats.Upload.from_files(job.read_files())


def load_ontology(job: Job) -> Ontology:
    """Return the ontology that `job` has parsed."""
    return storage.load(job.result_directory / _ONTOLOGY_FILE)


def load_run(job: Job) -> pipeline.Run:
    """Return the saved results of the finished run `job`."""
    return pipeline.Run.load(job.result_directory, load_ontology(job))
