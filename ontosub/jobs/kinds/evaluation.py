"""The ``evaluation`` job: measures one method on held-out edges. Its argument is the method's `Settings`."""

from ontosub.analysis.evaluation import Evaluation, evaluate
from ontosub.jobs.kinds.run import load_ontology
from ontosub.progress import Progress
from ontosub.settings import Settings
from ontosub.storage.jobs import Job
from ontosub.workspace import Workspace

_EVALUATION_FILE = "evaluation.json"


def perform_job(workspace: Workspace, job: Job, progress: Progress) -> None:
    """Evaluate the settings of `job` on the ontology of its run."""
    ontology = load_ontology(workspace.jobs.get_source_job(job))
    job.save_result(_EVALUATION_FILE, evaluate(ontology, job.decode_arguments(Settings), progress=progress))


def load_evaluation(job: Job) -> Evaluation:
    """Return the result of the finished `job`."""
    return job.load_result(_EVALUATION_FILE, Evaluation)
