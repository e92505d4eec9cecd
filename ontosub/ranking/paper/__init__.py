"""The rankers of the self-matching paper: a classifier on the two vectors of a pair, or their distance."""

from collections.abc import Callable
from functools import partial
from pkgutil import resolve_name

from ontosub.embeddings.embedding import Vectors
from ontosub.ontology import Ontology
from ontosub.progress import Progress, ignore_progress
from ontosub.ranking.paper.ranker import PairModel, VectorRanker, compute_proximity
from ontosub.ranking.paper.samples import sample_pairs
from ontosub.settings import Settings

__all__ = ["PAIR_MODELS", "VectorRanker", "train_vector_ranker"]


def _fit_classifier(
    path: str, ontology: Ontology, vectors: Vectors, settings: Settings, progress: Progress
) -> PairModel:
    """Fit the class at `path`. It is imported on first use, because scikit-learn takes a second to import."""
    samples = sample_pairs(ontology, bool(settings.self_matching), settings.seed)
    return resolve_name(f"{__name__}.{path}")(vectors, samples, settings.seed, progress)


PAIR_MODELS: dict[str, Callable[[Ontology, Vectors, Settings, Progress], PairModel]] = {
    "forest": partial(_fit_classifier, "forest:Forest"),
    "mlp": partial(_fit_classifier, "classifiers:Perceptron"),
    "logistic": partial(_fit_classifier, "classifiers:LogisticModel"),
    "svc": partial(_fit_classifier, "classifiers:SupportVectorModel"),
    "distance": lambda *_: compute_proximity,
}


def train_vector_ranker(
    ontology: Ontology, vectors: Vectors, settings: Settings, progress: Progress = ignore_progress
) -> VectorRanker:
    """Fit the model that `settings` names to the edges of `ontology`. `vectors` has shape (entities, dim)."""
    return VectorRanker(ontology, vectors, PAIR_MODELS[settings.method](ontology, vectors, settings, progress))
