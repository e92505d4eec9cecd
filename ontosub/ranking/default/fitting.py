"""Fine-tuning of the prior, a network pretrained on other ontologies."""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import closing

import numpy as np

from ontosub.ontology import Hierarchy, Ontology
from ontosub.progress import Progress
from ontosub.ranking.corpus.hierarchy_statistics import HierarchyStatistics
from ontosub.ranking.corpus.index import CorpusIndex
from ontosub.ranking.default.network import Network, load_prior
from ontosub.ranking.default.ranker import DefaultRanker
from ontosub.ranking.default.trainer import BATCH_SIZE, Trainer
from ontosub.ranking.default.training_examples import TrainingBatch, iter_fold_batches
from ontosub.threads import prefetch

STAGE = "Training the ranker"
_EDGE_COUNTS, _EXAMPLE_COUNTS = (0, 8_000, 50_000), (0, 20_000, 80_000)
"""The number of training examples, as a piecewise linear function of the number of edges."""
_LEARNING_RATE = 3e-3
_WEIGHT_DECAY = 0.3
_REPLAY_LAG = 2


def fit_ranker(
    ontology: Ontology, index: CorpusIndex, hierarchy: Hierarchy, seed: int, progress: Progress
) -> DefaultRanker:
    """Fine-tune the prior on `hierarchy`, the asserted and inferred edges of `ontology`, hiding one fold at a time."""
    network = load_prior()
    with closing(prefetch(sample_training_batches(index, hierarchy, seed), 3)) as batches:
        fine_tune_network(network, batches, len(hierarchy), progress)
    return DefaultRanker(ontology, HierarchyStatistics(index, hierarchy), network)


def sample_training_batches(index: CorpusIndex, hierarchy: Hierarchy, seed: int) -> Iterator[TrainingBatch]:
    """Yield batches from `index` until they hold the number of examples for the size of `hierarchy`."""
    remaining_count = _get_example_count(len(hierarchy))
    for batch in iter_fold_batches(index, hierarchy, np.random.default_rng(seed)):
        yield batch
        remaining_count -= batch.size
        if remaining_count <= 0:
            return


def fine_tune_network(network: Network, batches: Iterable[TrainingBatch], edge_count: int, progress: Progress) -> None:
    """Train `network` twice on each of `batches`, `_REPLAY_LAG` apart, since features cost more than gradient steps."""
    trainer = Trainer(network, _LEARNING_RATE, _WEIGHT_DECAY)
    replay_buffer: deque[TrainingBatch] = deque(maxlen=_REPLAY_LAG + 1)
    progress_fraction = 0.0
    for new_batch in batches:
        progress(STAGE, progress_fraction)
        replay_buffer.append(new_batch)
        for batch in (new_batch, replay_buffer[0]):
            for rows in np.array_split(np.arange(batch.size), -(-batch.size // BATCH_SIZE)):
                trainer.train_step([batch.select_rows(slice(rows[0], rows[-1] + 1))], progress_fraction)
        progress_fraction += new_batch.size / _get_example_count(edge_count)


def _get_example_count(edge_count: int) -> float:
    return float(np.interp(edge_count, _EDGE_COUNTS, _EXAMPLE_COUNTS))
