"""The self-matching paper's evaluation: hide edges, train without them, and see where they rank."""

from collections.abc import Iterable, Sequence

import numpy as np
from msgspec import Struct, structs

from ontosub.analysis.evaluation_ranks import RankCounts, RankMetrics
from ontosub.analysis.evaluation_split import Split, SplitError, read_split, split_edges
from ontosub.ontology import Edge, Ids, Ontology, Relation
from ontosub.progress import Progress, ignore_progress
from ontosub.ranking import paper, training
from ontosub.ranking.queue import filter_admissible
from ontosub.ranking.ranker import Ranker
from ontosub.reasoning import Classification, classify
from ontosub.reasoning.reachability import Reachability
from ontosub.settings import Settings

__all__ = [
    "Evaluation",
    "RankMetrics",
    "Slice",
    "Split",
    "evaluate",
    "format_table",
    "read_split",
    "split_edges",
    "tune_settings",
]

DIMENSIONS = (50, 100, 200)
_BATCH_SIZE = 1024
_SELF_PREDICTION_COUNT = 100
_CURVE_POINT_COUNT = 100


class Slice(Struct, frozen=True):
    """The test edges whose endpoints are, or are not, in any training edge (the paper's Tables 3 and 7)."""

    isolated_subject: bool
    isolated_parent: bool
    figures: RankMetrics


class Evaluation(Struct, frozen=True):
    """How well one method finds hidden edges."""

    settings: Settings
    """With every ``auto`` resolved."""
    relation: Relation
    overall: RankMetrics
    slices: tuple[Slice, ...]
    subjects: tuple[int, ...]
    """With `parents` and `ranks`, the test edges, in an order that only the split decides. -1 is an unknown term."""
    parents: tuple[int, ...]
    ranks: tuple[float | None, ...]
    """The middle rank where scores tie, and None where the parent was not a candidate."""
    queue_precision: tuple[tuple[int, float], ...]
    """Depths in the queue of all entities' suggestions, and the fraction of test edges down to each."""
    self_prediction: float | None
    """The MRR of a random vector as its own parent (Table 2). None for a ranker that needs more than vectors."""


def evaluate(
    ontology: Ontology, settings: Settings, *, split: Split | None = None, progress: Progress = ignore_progress
) -> Evaluation:
    """Train `settings` on the training edges of `split`, and rank its test edges against every class of `ontology`.

    Only the subject itself and its training parents are left out of its ranking.
    """
    split = split or split_edges(ontology, settings.seed)
    if not (split.train and split.test):
        raise SplitError("There are too few is-a edges to hide some and learn from the rest.")
    settings = tune_settings(ontology, settings, progress, split=split)
    training_ontology = ontology.without_edges(split.hidden)
    trained = training.train_ranker(training_ontology, settings, progress)
    ranker, classification = trained.ranker, trained.classification or classify(training_ontology, progress=progress)
    subjects, parents = _list_endpoint_ids(ontology, split.test)
    rank_counts = rank_edges(ranker, ontology, split.test, progress)
    return Evaluation(
        settings=settings,
        relation=split.test[0].relation,
        overall=rank_counts.compute_metrics(),
        slices=compute_slices(rank_counts, split),
        subjects=tuple(subjects.tolist()),
        parents=tuple(parents.tolist()),
        ranks=tuple(rank_counts.compute_ranks()),
        queue_precision=_compute_queue_precision(ranker, classification, split, settings.per_entity, progress),
        self_prediction=compute_self_prediction(ranker, settings.seed)
        if isinstance(ranker, paper.VectorRanker)
        else None,
    )


def tune_settings(
    ontology: Ontology, settings: Settings, progress: Progress = ignore_progress, *, split: Split | None = None
) -> Settings:
    """Replace each ``auto`` in `settings` by the value with the best MRR on the validation edges of `split`.

    A setting gets its default if there are no validation edges, or if the method ignores it.
    """
    dims = DIMENSIONS if settings.dim == "auto" else (settings.dim,)
    matchings = [True, False] if settings.self_matching == "auto" else [settings.self_matching]
    if settings.method in ("default", "distance"):
        matchings = matchings[:1]
    defaults = structs.replace(settings, dim=dims[0], self_matching=matchings[0])
    if len(dims) * len(matchings) == 1:
        return defaults
    split = split or split_edges(ontology, settings.seed)
    if not (split.train and split.valid):
        return defaults

    training_ontology = ontology.without_edges(split.hidden)
    mrr_by_trial: dict[Settings, float] = {}
    for dim in dims:
        vectors = None
        for matching in matchings:
            trial = structs.replace(settings, dim=dim, self_matching=matching)

            def report_progress(stage: str, fraction: float) -> None:
                progress(f"{stage}, trial {len(mrr_by_trial) + 1} of {len(dims) * len(matchings)}", fraction)

            if vectors is None:
                trained = training.train_ranker(training_ontology, trial, report_progress)
                ranker, vectors = trained.ranker, training.concatenate_embeddings(trained.embeddings)
            else:
                ranker = paper.train_vector_ranker(training_ontology, vectors, trial, report_progress)
            mrr_by_trial[trial] = rank_edges(ranker, ontology, split.valid, report_progress).compute_metrics().mrr
    return max(mrr_by_trial, key=mrr_by_trial.__getitem__)


def rank_edges(
    ranker: Ranker, ontology: Ontology, edges: Sequence[Edge], progress: Progress = ignore_progress
) -> RankCounts:
    """Rank the parent of each of `edges` among all classes of `ontology`. `ranker` scores only their subjects."""
    subjects, parents = _list_endpoint_ids(ontology, edges)
    rank_counts = RankCounts(np.zeros(len(edges), np.int64), np.zeros(len(edges), np.int64))
    unique_subjects = np.unique(subjects[subjects >= 0])
    for start in range(0, len(unique_subjects), _BATCH_SIZE):
        progress("Ranking the hidden edges", start / len(unique_subjects))
        batch = unique_subjects[start : start + _BATCH_SIZE]
        scores = ranker.score_classes(batch)
        batch_rows = np.flatnonzero(np.isin(subjects, batch))
        for chunk in np.array_split(batch_rows, 1 + len(batch_rows) // 128):
            rows = scores[np.searchsorted(batch, subjects[chunk])]
            rank_counts.higher_counts[chunk], rank_counts.tie_counts[chunk] = RankCounts.from_scores(
                rows, parents[chunk]
            )
    return rank_counts


def compute_slices(rank_counts: RankCounts, split: Split) -> tuple[Slice, ...]:
    """Group the `rank_counts` of the test edges of `split` by which of their endpoints are isolated."""
    linked = {iri for edge in split.train for iri in (edge.subject, edge.parent)}
    isolated = np.array([(edge.subject not in linked, edge.parent not in linked) for edge in split.test])
    return tuple(
        Slice(subject, parent, rank_counts.compute_metrics((isolated == (subject, parent)).all(axis=1)))
        for parent in (False, True)
        for subject in (False, True)
    )


def compute_self_prediction(ranker: paper.VectorRanker, seed: int) -> float:
    """Rank random vectors as their own parents, among all classes. Each value is drawn from its dimension's."""
    size, dim = ranker.vectors.shape
    random_vectors = ranker.vectors[
        np.random.default_rng(seed).integers(size, size=(_SELF_PREDICTION_COUNT, dim)), range(dim)
    ]
    self_scores = ranker.model(random_vectors, random_vectors).diagonal()
    scores = np.column_stack([self_scores, ranker.model(random_vectors, ranker.vectors[: ranker.ontology.class_count])])
    return RankCounts.from_scores(scores, np.zeros(len(scores), int)).compute_metrics().mrr


def format_table(evaluation: Evaluation) -> str:
    """Format `evaluation` as a plain text table."""
    settings, kinds = evaluation.settings, ("linked", "isolated")
    method = [settings.method, " + ".join(settings.embeddings), f"{settings.dim} dimensions"]
    if settings.method not in ("default", "distance"):
        method.append("self-matching" if settings.self_matching else "no self-matching")
    rows = {"All subsumptions" if evaluation.relation == "subclass" else "All memberships": evaluation.overall}
    rows |= {
        f"{kinds[s.isolated_subject]} subject, {kinds[s.isolated_parent]} parent": s.figures for s in evaluation.slices
    }
    lines = ["Method: " + ", ".join(method), "", f"{'Test edges':34}  Count     MRR  Hits@1  Hits@5 Hits@10"]
    for name, figures in rows.items():
        count, *metrics = structs.astuple(figures)
        lines.append(f"{name:34}{count:7}" + "".join(f"{metric:8.3f}" if count else f"{'-':>8}" for metric in metrics))
    if evaluation.self_prediction is not None:
        lines += ["", f"Self-prediction MRR: {evaluation.self_prediction:.3f}"]
    return "\n".join(lines)


def _list_endpoint_ids(ontology: Ontology, edges: Iterable[Edge]) -> tuple[Ids, Ids]:
    subjects, parents = (
        np.array([ontology.get_endpoint_ids(edge) or (-1, -1) for edge in edges], np.int32).reshape(-1, 2).T
    )
    return subjects, parents


def _compute_queue_precision(
    ranker: Ranker, classification: Classification, split: Split, per_entity: int, progress: Progress
) -> tuple[tuple[int, float], ...]:
    """Return precision by depth over the admissible top `per_entity` edges. Only test edges are hits."""
    ontology = classification.ontology
    classes, size = ontology.class_count, len(ontology.entities)
    subjects = np.arange(*((0, classes) if split.test[0].relation == "subclass" else (classes, size)), dtype=np.int32)
    queue = filter_admissible(ranker.rank_parents(subjects, per_entity, progress), classification).sort_by_score()
    target_keys = np.ravel_multi_index(
        _list_endpoint_ids(ontology, filter(ontology.get_endpoint_ids, split.test)), (size, size)
    )
    is_target = np.isin(np.ravel_multi_index((queue.subjects, queue.parents), (size, size)), target_keys)
    full_hierarchy = ontology.hierarchy.with_edges(
        *_list_endpoint_ids(ontology, filter(ontology.get_endpoint_ids, split.hidden))
    )
    is_counted = is_target | ~Reachability(full_hierarchy).is_subsumed(queue.subjects, queue.parents)
    if not is_counted.any():
        return ()
    # Suggestions of one score share their hits equally, so that the order within a tie cannot matter.
    _, ties = np.unique(queue.scores[is_counted], return_inverse=True)
    hits = np.cumsum((np.bincount(ties, is_target[is_counted]) / np.bincount(ties))[ties])
    depths = np.unique(np.geomspace(1, len(hits), _CURVE_POINT_COUNT).round().astype(int))
    return tuple((depth, float(hits[depth - 1]) / depth) for depth in depths.tolist())
