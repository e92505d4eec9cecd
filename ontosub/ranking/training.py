"""The registry of rankers."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ontosub.embeddings import Embedding, embed
from ontosub.errors import OntoSubError
from ontosub.ontology import Ontology
from ontosub.progress import Progress, ignore_progress
from ontosub.ranking import paper
from ontosub.ranking.ranker import Ranker
from ontosub.reasoning import Classification, classify
from ontosub.settings import Settings
from ontosub.threads import limit_native_threads, run_in_background


@dataclass(frozen=True)
class TrainingResult:
    """A ranker, and the intermediate results of its training."""

    ranker: Ranker
    embeddings: dict[str, Embedding]
    classification: Classification | None = None
    """Set only by the default ranker, which trains on inferred edges too."""


def _train_default(ontology: Ontology, settings: Settings, progress: Progress) -> TrainingResult:
    with (
        run_in_background(lambda report: classify(ontology, progress=report), progress) as wait_for_classification,
        limit_native_threads(),
    ):
        from ontosub.ranking.corpus.corpus import Corpus
        from ontosub.ranking.corpus.index import CorpusIndex
        from ontosub.ranking.default.fitting import STAGE, fit_ranker

        with run_in_background(
            lambda report: build_embeddings(ontology, settings, report), progress
        ) as wait_for_embeddings:
            corpus = Corpus(ontology, progress)
            embeddings = wait_for_embeddings()
        classification = wait_for_classification()
        progress(STAGE, 0)
        index = CorpusIndex(corpus, concatenate_embeddings(embeddings), classification.hierarchy)
        ranker = fit_ranker(ontology, index, classification.hierarchy, settings.seed, progress)
    return TrainingResult(ranker, embeddings, classification)


def _train_paper(ontology: Ontology, settings: Settings, progress: Progress) -> TrainingResult:
    embeddings = build_embeddings(ontology, settings, progress)
    return TrainingResult(
        paper.train_vector_ranker(ontology, concatenate_embeddings(embeddings), settings, progress), embeddings
    )


RANKERS: dict[str, Callable[[Ontology, Settings, Progress], TrainingResult]] = {
    "default": _train_default,
    **dict.fromkeys(paper.PAIR_MODELS, _train_paper),
}
"""The training function of each `Settings.method`."""


def train_ranker(ontology: Ontology, settings: Settings, progress: Progress = ignore_progress) -> TrainingResult:
    """Embed `ontology` and train the ranker named in `settings`, none of whose fields may be ``auto``."""
    if ontology.class_count == 0:
        raise OntoSubError("This ontology has no classes that are not deprecated, so there is nothing to suggest.")
    return RANKERS[settings.method](ontology, settings, progress)


def build_embeddings(ontology: Ontology, settings: Settings, progress: Progress) -> dict[str, Embedding]:
    """Build each embedding of `ontology` that `settings` names."""
    dim, seed = int(settings.dim), settings.seed
    return {name: embed(ontology, name, dim=dim, seed=seed, progress=progress) for name in settings.embeddings}


def concatenate_embeddings(embeddings: dict[str, Embedding]) -> np.ndarray:
    """Concatenate the entity vectors of `embeddings`, with shape (entities, total dim)."""
    return np.hstack([embedding.entities for embedding in embeddings.values()])
