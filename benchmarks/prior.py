"""Rebuild the default ranker's prior from openly licensed ontologies.

    python -m benchmarks.prior DATA

GO, FoodOn, HeLiS, EKAW and pizza are not among them, and terms imported from GO or FoodOn are dropped.
"""

import argparse
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from msgspec import structs

from ontosub.embeddings import embed
from ontosub.formats import read
from ontosub.ontology import Edge, Entity, Ontology, build_construct
from ontosub.ontology.words import tokenize_label
from ontosub.ranking.corpus.corpus import Corpus
from ontosub.ranking.corpus.hierarchy_statistics import HierarchyStatistics
from ontosub.ranking.corpus.index import CorpusIndex
from ontosub.ranking.default.network import PRIOR_PATH, Network
from ontosub.ranking.default.trainer import BATCH_SIZE, Trainer
from ontosub.ranking.default.training_examples import TrainingBatch, iter_fold_batches, sample_batches
from ontosub.ranking.kernels import build_matrix
from ontosub.ranking.weights import save_weights
from ontosub.threads import limit_native_threads

RELEASES = {"cl-2019": "cl-2022", "eco-2018": "eco-2024", "envo-2020": "envo-2025", "pato-2019": "pato-2025"}
FILES = [
    *(f"releases/{name}.obo.gz" for name in RELEASES.values()),
    *(f"formats/{name}" for name in ("symp.obo", "stato-1.3.owl", "kisao-2.3.12.owl", "oeo-physical.omn", "olia.owl")),
    *(
        f"formats/{name}"
        for name in ("om-2.0.rdf", "battery-reference.ttl", "gistCore.ttl", "bfo-core.ofn", "wine.rdf")
    ),
    "formats/Cultural-ON-AP_IT.ttl",
]
LARGE_FILE = "large/chebi.obo.gz"
HIDDEN_FRACTIONS = (0.15, 0.33, 0.2)
BRANCH_COUNT = 150
EPOCH_COUNT = 2
SLICES_PER_STEP = 4
WEIGHT_DECAY = 0.8
"""Strong, since fitting these ontologies more closely makes the prior worse on others."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data_directory", type=Path)
    data_directory, random = parser.parse_args().data_directory, np.random.default_rng(0)
    with limit_native_threads():
        batches = [cast_features(batch) for batch in iter_training_batches(data_directory, random)]
        network = train_network(batches, random)
    save_weights(PRIOR_PATH, network.export_weights(), batches[0].inputs.feature_names)


def iter_training_batches(data_directory: Path, random: np.random.Generator) -> Iterator[TrainingBatch]:
    """Yield batches from whole ontologies, from small branches of them, and from what curators added later."""
    ontologies = [read_training_ontology(data_directory / name) for name in FILES]
    for name, ontology in zip(FILES, ontologies, strict=True):
        print(name, file=sys.stderr)
        yield from iter_hidden_edge_batches(ontology, min(2 * len(ontology.hierarchy), 4500), random)
    large = read_training_ontology(data_directory / LARGE_FILE)
    part = sample_branch(large, 12_000, random, scattered=True)
    yield from iter_hidden_edge_batches(part, 14_000, random)
    sources = [ontology for ontology in ontologies if len(ontology.hierarchy) > 200]
    for number in range(BRANCH_COUNT):
        small = sample_branch(sources[number % len(sources)], round(random.uniform(40, 160)), random)
        small = remove_roots(small) if random.random() < 0.5 else small
        yield from iter_hidden_edge_batches(
            strip_to_labels(small, random) if random.random() < 0.7 else small, len(small.hierarchy), random
        )
    for old, new in RELEASES.items():
        yield from 3 * list(
            iter_added_edge_batches(
                *(read_training_ontology(data_directory / f"releases/{name}.obo.gz") for name in (old, new)), random
            )
        )


def read_training_ontology(path: Path) -> Ontology:
    ontology = read(path)
    kept = tuple(
        entity for entity in ontology.entities if not any(namespace in entity.iri for namespace in ("/GO_", "/FOODON_"))
    )
    return structs.replace(ontology, entities=kept)


def build_index(ontology: Ontology) -> CorpusIndex:
    return CorpusIndex(Corpus(ontology), embed(ontology, "inme").entities, ontology.hierarchy)


def iter_hidden_edge_batches(
    ontology: Ontology, example_count: int, random: np.random.Generator
) -> Iterator[TrainingBatch]:
    """Hide folds of several sizes, until about `example_count` examples are made."""
    index = build_index(ontology)
    streams = [
        iter_fold_batches(index, ontology.hierarchy, random, fraction, roots_are_intact=True)
        for fraction in HIDDEN_FRACTIONS
    ]
    while example_count > 0:
        for batch in islice(streams[random.integers(len(streams))], 1):
            example_count -= batch.size
            yield batch


def iter_added_edge_batches(old: Ontology, new: Ontology, random: np.random.Generator) -> Iterator[TrainingBatch]:
    """Yield batches of the release `old`, whose targets are the edges that `new` adds."""
    later = (old.get_endpoint_ids(new.edge(*pair)) for pair in zip(*new.hierarchy.edges, strict=True))
    subjects, parents = np.array([e for e in later if e and e[1] not in old.hierarchy.get_ancestors(e[0])]).T
    targets = build_matrix(subjects, parents, 1.0, old.hierarchy.parent_matrix.shape)
    return sample_batches(
        HierarchyStatistics(build_index(old), old.hierarchy), targets, np.zeros(len(old.entities), bool), 1, random
    )


def sample_branch(ontology: Ontology, size: int, random: np.random.Generator, *, scattered: bool = False) -> Ontology:
    """Sample about `size` classes: descendants of one class or, if `scattered`, ancestors of many."""
    hierarchy = ontology.hierarchy
    members: set[int] = set()
    while len(members) < size:
        start = int(random.choice(np.flatnonzero(hierarchy.child_counts > 1)))
        if scattered:
            for member in (start, *random.permutation(hierarchy.get_children(start))[:6].tolist()):
                members |= {member} | hierarchy.get_ancestors(member)
            continue
        frontier = [min(hierarchy.get_ancestors(start) | {start}, key=lambda _: random.random())]
        while frontier and len(members) < size:
            members.add(member := frontier.pop(random.integers(len(frontier))))
            frontier += random.permutation(hierarchy.get_children(member))[:12].tolist()
    return structs.replace(ontology, entities=tuple(ontology.entities[member] for member in sorted(members)))


def remove_roots(ontology: Ontology) -> Ontology:
    """Drop the top class, since most small ontologies have several."""
    kept = np.flatnonzero(ontology.hierarchy.parent_counts > 0)
    smaller = structs.replace(ontology, entities=tuple(ontology.entities[entity] for entity in kept))
    return smaller if len(smaller.hierarchy) > len(ontology.hierarchy) / 2 else ontology


def strip_to_labels(ontology: Ontology, random: np.random.Generator) -> Ontology:
    """Imitate a small hand-made ontology: names only, IRIs made of them, and some siblings declared disjoint."""
    iris = [f"urn:{'_'.join(tokenize_label(entity.label))}" for entity in ontology.entities]
    entities = dict(zip(iris, ontology.entities, strict=True))
    hierarchy, disjoint_probability = ontology.hierarchy, random.choice([0, 0.3, 0.9])
    axioms = {
        Edge(iris[subject], iris[parent], ontology.edge(subject, parent).relation).to_axiom(): None
        for subject, parent in zip(*hierarchy.edges, strict=True)
    }
    for parent in range(ontology.class_count):
        exclusive_children = [
            c for c in hierarchy.get_children(parent) if c < ontology.class_count and hierarchy.parent_counts[c] == 1
        ]
        if len(exclusive_children) > 1 and random.random() < disjoint_probability:
            axioms[build_construct("DisjointClasses", *(iris[child] for child in exclusive_children))] = None
    named = sorted((Entity(iri, e.kind, e.label) for iri, e in entities.items()), key=lambda e: (e.kind, e.iri))
    return Ontology(tuple(named), tuple(axioms))


def cast_features(batch: TrainingBatch, dtype: type = np.float16) -> TrainingBatch:
    return batch._replace(inputs=batch.inputs._replace(features=batch.inputs.features.astype(dtype)))


def train_network(batches: list[TrainingBatch], random: np.random.Generator) -> Network:
    """Train from scratch, each step on slices of several ontologies."""
    sample = np.concatenate(
        [batch.inputs.features[:8].swapaxes(1, 2)[batch.inputs.is_candidate[:8]] for batch in batches]
    )
    torch.manual_seed(0)
    network = Network(sample.shape[1])
    network.mean[:] = torch.from_numpy(sample.mean(axis=0, dtype=np.float64))
    network.scale[:] = torch.from_numpy(1 / (sample.std(axis=0, dtype=np.float64) + 0.1))
    size = BATCH_SIZE // SLICES_PER_STEP
    slices = [
        batch.select_rows(slice(start, start + size)) for batch in batches for start in range(0, batch.size, size)
    ]
    order = np.concatenate([random.permutation(len(slices)) for _ in range(EPOCH_COUNT)])
    steps, trainer = np.array_split(order, len(order) // SLICES_PER_STEP), Trainer(network, 3e-3, WEIGHT_DECAY)
    for step, indices in enumerate(steps):
        trainer.train_step([cast_features(slices[index], np.float32) for index in indices], step / len(steps))
    return network


if __name__ == "__main__":
    main()
