"""The ``map`` job: computes the t-SNE layout of an embedding. Its argument is the embedding's name."""

from ontosub.analysis.entity_map import EntityMap, compute_entity_map
from ontosub.jobs.kinds.run import load_run
from ontosub.ontology import Ontology
from ontosub.progress import Progress
from ontosub.storage.jobs import Job
from ontosub.workspace import Workspace

_MAP_FILE = "map.npz"


def perform_job(workspace: Workspace, job: Job, progress: Progress) -> None:
    """Compute and save the map of `job`, after training the embedding if its run lacks it."""
    from ontosub.embeddings import embed

    run, embedding_name = load_run(workspace.jobs.get_source_job(job)), job.decode_arguments(str)
    vectors, seed = run.vectors.get(embedding_name), run.settings.seed
    if vectors is None:
        vectors = embed(run.ontology, embedding_name, seed=seed, progress=progress).entities
    compute_entity_map(run.ontology, vectors, run.classification.hierarchy, seed=seed, progress=progress).save_arrays(
        job.result_directory / _MAP_FILE
    )


def load_map(job: Job, ontology: Ontology) -> EntityMap:
    """Return the map of `ontology` that `job` has saved."""
    return EntityMap.load_arrays(job.result_directory / _MAP_FILE, ontology)
