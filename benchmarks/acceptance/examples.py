"""The shortlist of each training ontology, with its verdicts and the edges that a later release confirms."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchmarks.acceptance.sources import Source, read_release
from ontosub import Ontology, Settings
from ontosub.analysis.evaluation import split_edges
from ontosub.ranking.acceptance.ranker import CalibratedRanker
from ontosub.ranking.features.batch import split_into_chunks
from ontosub.ranking.training import train_ranker
from ontosub.reasoning.reachability import Reachability
from ontosub.threads import limit_native_threads

VERDICT_DIRECTORY = Path(__file__).with_name("verdicts")


class Examples(NamedTuple):
    """The shortlisted pairs of one ontology."""

    features: NDArray[np.float16]
    """Shape (pairs, features)."""
    feature_names: NDArray[np.str_]
    iris: NDArray[np.str_]
    """Shape (entities,)."""
    pairs: NDArray[np.int32]
    """Indices into `iris`, with shape (pairs, 2)."""
    confirmations: NDArray[np.int8]
    """1 if the later release entails the pair, 0 if it does not, and -1 without such a release or either term."""


def read_verdicts(name: str) -> dict[tuple[str, str], str]:
    """Return ``right``, ``wrong`` or ``unsure`` for each model-labelled pair of IRIs of the ontology `name`."""
    path = VERDICT_DIRECTORY / f"{name}.tsv"
    lines = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
    return {(subject, parent): verdict for subject, parent, verdict in (line.split("\t") for line in lines)}


def load_examples(source: Source, data_directory: Path, clone_directory: Path, cache_directory: Path) -> Examples:
    """Return the examples of `source` from `cache_directory`, after computing them if they are not there."""
    path = cache_directory / f"{source.name}.npz"
    if not path.exists():
        releases = [
            read_release(source, r, data_directory, clone_directory)
            for r in (source.release, source.later_release)
            if r
        ]
        if source.name.endswith(".hidden"):
            releases = [releases[0].without_edges(split_edges(releases[0]).hidden), releases[0]]
        np.savez(path, **_compute_examples(*releases)._asdict())
    with np.load(path) as file:
        return Examples(**file)


def _compute_examples(ontology: Ontology, later: Ontology | None = None) -> Examples:
    trained = train_ranker(ontology, Settings())
    ranker = CalibratedRanker(trained.ranker, trained.classification)
    own_ids = np.flatnonzero([entity.own for entity in ontology.entities])
    with limit_native_threads():
        chunks = split_into_chunks(np.setdiff1d(own_ids, ontology.punned_individual_ids).astype(np.int32))
        shortlists = [ranker.build_shortlist(chunk)[0] for chunk in chunks]
    pairs = np.vstack([np.column_stack([shortlist.subjects, shortlist.parents]) for shortlist in shortlists])
    confirmations = np.full(len(pairs), -1, np.int8)
    if later:
        endpoints = np.array([later.get_endpoint_ids(ontology.edge(*pair)) or (-1, -1) for pair in pairs], np.int32)
        exists = endpoints[:, 0] >= 0
        confirmations[exists] = Reachability(later.hierarchy).is_subsumed(*endpoints[exists].T)
    features = np.vstack([shortlist.features for shortlist in shortlists]).astype(np.float16)
    iris = np.array([entity.iri for entity in ontology.entities])
    return Examples(features, np.array(shortlists[0].feature_names), iris, pairs, confirmations)
