from itertools import islice

import numpy as np
import pytest

from ontosub.embeddings import embed
from ontosub.formats import read
from ontosub.ontology import Hierarchy
from ontosub.ranking.candidates.retrieval import Retriever
from ontosub.ranking.corpus.corpus import Corpus
from ontosub.ranking.corpus.hierarchy_statistics import HierarchyStatistics
from ontosub.ranking.corpus.index import CorpusIndex
from ontosub.ranking.default.training_examples import iter_fold_batches
from ontosub.ranking.features.batch import build_batch


@pytest.fixture(scope="module")
def sample(sample_path):
    ontology = read(sample_path)
    return ontology, embed(ontology, "inme").entities


@pytest.mark.parametrize("seed", range(3))
def test_hidden_edges_do_not_leak_into_features(sample, seed):
    ontology, vectors = sample
    subjects, parents = ontology.hierarchy.edges
    hidden = np.random.default_rng(seed).random(len(subjects)) < 0.3
    reduced = ontology.without_edges(
        [ontology.edge(s, p) for s, p in zip(subjects[hidden], parents[hidden], strict=True)]
    )
    corrupted = Hierarchy(ontology.hierarchy.size, subjects[~hidden], parents[~hidden])
    all_ids = np.arange(corrupted.size, dtype=np.int32)

    actual = build_batch(
        Retriever(HierarchyStatistics(CorpusIndex(Corpus(ontology), vectors, ontology.hierarchy), corrupted)), all_ids
    )
    expected = build_batch(
        Retriever(HierarchyStatistics(CorpusIndex(Corpus(reduced), vectors, reduced.hierarchy), reduced.hierarchy)),
        all_ids,
    )
    assert (actual.candidates == expected.candidates).all()
    np.testing.assert_allclose(actual.features, expected.features, atol=1e-6)


def test_targets_are_edges_and_some_subjects_are_intact(sample):
    ontology, vectors = sample
    hierarchy = ontology.hierarchy
    batch = next(
        iter_fold_batches(CorpusIndex(Corpus(ontology), vectors, hierarchy), hierarchy, np.random.default_rng(0))
    )
    rows, columns = np.nonzero(batch.targets)
    assert len(rows) > 0.1 * len(hierarchy)
    assert hierarchy.parent_matrix[batch.inputs.subjects[rows], batch.inputs.candidates[rows, columns]].all()
    has_target = batch.targets.any(axis=1)
    assert (batch.has_parent & has_target).any()
    assert (batch.has_parent & ~has_target).any()
    assert np.isfinite(batch.inputs.features).all()


def test_subjects_are_reattached_at_several_distances(sample):
    ontology, vectors = sample
    hierarchy, distances = ontology.hierarchy, set()
    for batch in islice(
        iter_fold_batches(CorpusIndex(Corpus(ontology), vectors, hierarchy), hierarchy, np.random.default_rng(0)), 14
    ):
        for row in np.flatnonzero(batch.has_parent & batch.targets.any(axis=1)):
            subject, first_parent = batch.inputs.subjects[row], batch.inputs.candidates[row, 0]
            assert first_parent in hierarchy.get_ancestors(subject)
            distances.add(len(hierarchy.get_ancestors(subject) & hierarchy.get_descendants(first_parent)))
    assert distances >= {1, 2, 3}
