"""Measure the parts of the default ranker on one ontology's hidden edges.

    python -m benchmarks.ranker ONTOLOGY [--only signals review new-terms]

signals    MRR with each group of features masked, in training and in ranking. Retrieval is unchanged.
review     A simulated reviewer accepts the hidden edges and rejects the rest, with and without learning.
new-terms  Classes are taken out of the ontology, and placed again from their label and definition.
"""

import argparse
import random
import statistics
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from msgspec import structs

from ontosub import Ontology, Run, read, run
from ontosub.analysis.evaluation import rank_edges
from ontosub.analysis.evaluation_split import Split, split_edges
from ontosub.embeddings import embed
from ontosub.progress import ignore_progress
from ontosub.ranking.corpus.corpus import Corpus
from ontosub.ranking.corpus.hierarchy_statistics import HierarchyStatistics
from ontosub.ranking.corpus.index import CorpusIndex
from ontosub.ranking.default.fitting import fine_tune_network, sample_training_batches
from ontosub.ranking.default.network import load_prior
from ontosub.ranking.default.ranker import DefaultRanker
from ontosub.threads import limit_native_threads, map_parallel

GROUPS = ("similarity", "embedding", "profile", "words", "mentions", "rules", "order", "graph", "links")
REVIEW_DEPTH = 1000
NEW_TERM_COUNT = 150


def measure_ablations(ontology: Ontology, split: Split) -> Iterator[str]:
    training_ontology = ontology.without_edges(split.hidden)
    with limit_native_threads():
        index = CorpusIndex(
            Corpus(training_ontology), embed(training_ontology, "inme").entities, training_ontology.hierarchy
        )
        stats, batches = (
            HierarchyStatistics(index, training_ontology.hierarchy),
            list(sample_training_batches(index, training_ontology.hierarchy, 0)),
        )

        def ablate_group(group: str) -> DefaultRanker:
            ranker = DefaultRanker(training_ontology, stats, load_prior())
            if group != "fine-tuning":
                is_masked = [name.startswith(f"{group}.") for name in batches[0].inputs.feature_names]
                ranker.network.scale[is_masked] = ranker.prior.scale[is_masked] = 0
                fine_tune_network(ranker.network, batches, len(training_ontology.hierarchy), ignore_progress)
            return ranker

        variants = ("nothing", *GROUPS, "fine-tuning")
        for group, ranker in zip(variants, map_parallel(ablate_group, variants), strict=True):
            yield f"without {group}: MRR {rank_edges(ranker, ontology, split.test).compute_metrics().mrr:.3f}"


def measure_feedback(ontology: Ontology, split: Split) -> Iterator[str]:
    result = run(ontology.without_edges(split.hidden))
    is_true = [
        (ends := ontology.get_endpoint_ids(suggestion.edge)) is not None
        and ends[1] in ontology.hierarchy.get_ancestors(ends[0])
        for suggestion in result.suggestions
    ]
    for use_feedback in (False, True):
        verdicts = simulate_review(result, is_true, use_feedback)
        depths = [depth for depth in (REVIEW_DEPTH, 2 * REVIEW_DEPTH, 4 * REVIEW_DEPTH) if depth <= len(verdicts)]
        rejected = {depth: depth - sum(verdicts[:depth]) for depth in depths}
        yield f"learning {use_feedback}: wrong among the first so many of {len(is_true):,}: {rejected}"


def simulate_review(result: Run, is_true: list[bool], use_feedback: bool) -> list[bool]:
    """Take the best open suggestion again and again, learning after every ten."""
    reviewed_rows: list[int] = []
    while len(reviewed_rows) < min(4 * REVIEW_DEPTH, len(is_true)):
        scores = result.rescore(
            {result.suggestions[row].edge: is_true[row] for row in reviewed_rows if use_feedback}
        ).copy()
        scores[reviewed_rows] = -1
        reviewed_rows += np.argsort(-scores, kind="stable")[: min(10, len(is_true) - len(reviewed_rows))].tolist()
    return [is_true[row] for row in reviewed_rows]


def measure_new_terms(ontology: Ontology, split: Split) -> Iterator[str]:
    hierarchy = ontology.hierarchy
    leaves = np.flatnonzero((hierarchy.child_counts == 0) & (hierarchy.parent_counts > 0))
    removed = set(random.Random(0).sample(leaves[leaves < ontology.class_count].tolist(), NEW_TERM_COUNT))
    result = run(
        structs.replace(ontology, entities=tuple(e for i, e in enumerate(ontology.entities) if i not in removed))
    )
    ranks, seconds = [], []
    for term in sorted(removed):
        started = time.perf_counter()
        suggestions = result.place(ontology.entities[term].label, ontology.entities[term].definition)
        seconds.append(time.perf_counter() - started)
        is_parent = [
            ontology.class_ids[suggestion.edge.parent] in hierarchy.get_parents(term) for suggestion in suggestions
        ]
        ranks.append(is_parent.index(True) + 1 if any(is_parent) else np.inf)
    yield f"a real parent first: {np.mean(np.equal(ranks, 1)):.2f}, in the top ten: {np.isfinite(ranks).mean():.2f}"
    first, *others = seconds
    yield f"seconds: first call {first:.2f}, then median {statistics.median(others):.2f}, slowest {max(others):.2f}"


def main() -> None:
    parts = {"signals": measure_ablations, "review": measure_feedback, "new-terms": measure_new_terms}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("ontology", type=Path)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    args = parser.parse_args()
    ontology = read(args.ontology)
    for name in args.only:
        for line in parts[name](ontology, split_edges(ontology)):
            print(f"{name}: {line}", flush=True)


if __name__ == "__main__":
    main()
