"""Selection and order of the review queue."""

import re
from collections import Counter
from collections.abc import Collection
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontosub.ontology import Edge, Ids, Ontology
from ontosub.ontology.words import tokenize_label
from ontosub.progress import Progress
from ontosub.ranking.ranker import Ranking
from ontosub.reasoning import Classification, Screening, Status, screen

_SEPARATORS = re.compile(r"[\s_(),]")
_TIME_LIMIT = 15
_MAX_SCORE_SHIFT = 0.05
"""The most by which a score is lowered to sort an edge after one that implies it, which preserves calibration."""


class Selection(NamedTuple):
    """The result of `select_queue`."""

    queue: Ranking
    """In descending order of score."""
    ranking: Ranking
    """The input, without the edges that failed the deep logical check."""
    checks: tuple[str, ...]
    """Sentences on the rows of `queue` that could not be checked in full."""


def remove_edges(ranking: Ranking, edges: Collection[Edge], ontology: Ontology) -> Ranking:
    """Return `ranking` without `edges`, which refer to entities of `ontology`."""
    size = len(ontology.entities)
    keys = [subject * size + parent for subject, parent in filter(None, map(ontology.get_endpoint_ids, edges))]
    return ranking.select_rows(~np.isin(ranking.subjects.astype(np.int64) * size + ranking.parents, keys))


def filter_admissible(ranking: Ranking, classification: Classification) -> Ranking:
    """Drop the edges of `ranking` that `classification` entails, or rules out by the hierarchy and disjointness."""
    return ranking.select_rows(classification.statuses(ranking.subjects, ranking.parents) == Status.OK)


def select_queue(
    ranking: Ranking, classification: Classification, per_entity: int, min_score: float, progress: Progress
) -> Selection:
    """Select up to `per_entity` edges per subject from the admissible `ranking` that score `min_score` or more."""
    rows = np.flatnonzero(ranking.scores >= min_score)
    rows = rows[_mask_reviewable(ranking.select_rows(rows), classification)]
    ranks = ranking.select_rows(rows).compute_ranks()
    # The time limit may end the check early, so each subject's best edge goes first.
    order = np.lexsort((-ranking.scores[rows], ranks > 0))
    rows = rows[order[ranks[order] < per_entity + 2]]
    screening = screen(classification, *ranking.select_rows(rows)[:2], time_limit=_TIME_LIMIT, progress=progress)
    is_ok = screening.statuses == Status.OK
    passed_rows = np.sort(rows[is_ok])
    passed_rows = passed_rows[_break_symmetry(ranking.select_rows(passed_rows))]
    passed_rows = passed_rows[ranking.select_rows(passed_rows).compute_ranks() < per_entity]
    checks = Screening(
        np.full(len(passed_rows), Status.OK, np.int8), np.isin(passed_rows, rows[screening.undecided])
    ).summary
    remaining_ranking = ranking.select_rows(np.delete(np.arange(len(ranking.scores)), rows[~is_ok]))
    return Selection(_sort_by_implication(ranking.select_rows(passed_rows), classification), remaining_ranking, checks)


def _mask_reviewable(ranking: Ranking, classification: Classification) -> NDArray[np.bool_]:
    """Return a mask of the edges of `ranking` whose subject is an own term, and no duplicate of the parent."""
    entities, parent_counts = classification.ontology.entities, classification.hierarchy.parent_counts

    def is_reviewable(subject: int, parent: int) -> bool:
        # A term with a parent and a class with the same label are far more often duplicates than child and parent.
        labels = {_SEPARATORS.sub("", entities[i].label.casefold()) for i in (subject, parent)}
        return entities[subject].own and (len(labels) == 2 or not parent_counts[subject])

    return np.array([is_reviewable(subject, parent) for subject, parent, _ in ranking.iter_rows()], bool)


def _break_symmetry(queue: Ranking) -> NDArray[np.bool_]:
    """Return a mask of the rows of `queue` that outrank their reverse edge. Ties go to the lower subject id."""
    keys = {(subject, parent): (score, -subject) for subject, parent, score in queue.iter_rows()}
    return np.array([key >= keys.get((parent, subject), key) for (subject, parent), key in keys.items()], bool)


def _sort_by_implication(queue: Ranking, classification: Classification) -> Ranking:
    """Sort `queue` by score, with each edge after those of a similar score that imply it."""
    premises, conclusions = classification.implications(queue.subjects, queue.parents)
    is_close = queue.scores[premises] >= queue.scores[conclusions] - _MAX_SCORE_SHIFT
    premises, conclusions, scores = premises[is_close], conclusions[is_close], queue.scores.copy()
    while (scores[conclusions] >= scores[premises]).any():
        np.minimum.at(scores, conclusions, scores[premises] * np.float32(0.9999))
    return queue._replace(scores=scores).sort_by_score()


def describe_patterns(ontology: Ontology, subjects: Ids, parents: Ids) -> list[str]:
    """Return a pattern for each pair of `subjects` and `parents`: its rewrite rule if shared, or else its parent."""
    labels = [(ontology.entities[s].label, ontology.entities[p].label) for s, p in zip(subjects, parents, strict=True)]
    rules = [_format_rule(*pair) for pair in labels]
    counts = Counter(rules)
    return [
        rule if rule and counts[rule] > 1 else f"… → {label}" for rule, (_, label) in zip(rules, labels, strict=True)
    ]


def _format_rule(subject: str, parent: str) -> str:
    """Format the labels `subject` and `parent` with their shared words elided.

    >>> _format_rule("glucose catabolic process", "glucose metabolic process")
    '… catabolic … → … metabolic …'
    """
    subject_words, parent_words = tokenize_label(subject), tokenize_label(parent)
    shared_words = set(subject_words) & set(parent_words)

    def elide_shared(words: list[str]) -> str:
        return " ".join(
            "…" if is_shared else " ".join(run) for is_shared, run in groupby(words, shared_words.__contains__)
        )

    return f"{elide_shared(subject_words)} → {elide_shared(parent_words)}" if shared_words else ""
