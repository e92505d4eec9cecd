"""Time the papers' methods against their direct implementations, in CPU seconds.

    python -m benchmarks.paper_speed DATA [go] [forest] [autoencoder] [owl2vec] [--reference COMMAND]

DATA holds foodon.owl.gz and go.obo.gz. COMMAND is your own script that runs the code of OWL2Vec*'s authors on
FoodOn's training edges. Its last line of output has the CPU seconds for the corpus, those for training, and the
path of its entity vectors (word2vec text, keyed by IRI).
"""

import argparse
import resource
import shlex
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from scipy import sparse
from sklearn.ensemble import RandomForestClassifier

from benchmarks.reproduce import FILES, hide_edges
from ontosub import pipeline
from ontosub.analysis.evaluation import rank_edges
from ontosub.embeddings import Embedding, Recipe, embed
from ontosub.embeddings.documents import Documents
from ontosub.embeddings.embedding import Vectors
from ontosub.embeddings.lexicon import build_lexicon
from ontosub.formats import read
from ontosub.ranking import paper
from ontosub.ranking.paper.bitset_forest import TILE_SIZE, BitsetForest
from ontosub.ranking.paper.forest import Quantizer
from ontosub.ranking.paper.samples import sample_pairs
from ontosub.settings import Settings
from ontosub.threads import limit_native_threads


def measure_cpu_time[Result](function: Callable[[], Result]) -> tuple[Result, float]:
    """Return a result and the CPU seconds that it took."""
    started = time.process_time()
    return function(), time.process_time() - started


def compute_mrr(data: Path, vectors: Vectors, self_matching: bool) -> float:
    """Return the forest's MRR on FoodOn's test edges."""
    training_ontology, split = hide_edges(data / FILES["FoodOn"])
    ranker = paper.train_vector_ranker(
        training_ontology, vectors, Settings(method="forest", self_matching=self_matching)
    )
    return rank_edges(ranker, training_ontology, split.test).compute_metrics().mrr


def benchmark_forest(args: argparse.Namespace) -> None:
    """Both costs are linear in trees and subjects, so 20 trees and a sample of subjects stand for all."""
    for name, dim in (("FoodOn", 50), ("GO", 100)):
        training_ontology, _ = hide_edges(args.data / FILES[name])
        vectors = embed(training_ontology, "inme", dim=dim).entities
        codes, pairs = Quantizer(vectors).encode_vectors(vectors), sample_pairs(training_ontology, True, 0)
        model = RandomForestClassifier(20, random_state=0).fit(pairs.build_features(codes), pairs.labels)
        trees, parents = BitsetForest.from_estimators(model.estimators_), codes[: training_ontology.class_count]
        subjects = np.random.default_rng(0).permutation(codes)[: 2 * TILE_SIZE]
        trees.score_pairs(subjects[:1], parents[:1])  # Compiles.
        scores, bitset_seconds = measure_cpu_time(lambda: trees.score_pairs(subjects, parents))  # noqa: B023

        baseline, max_error, sample_size = 0.0, 0.0, 32
        for subject, row in zip(subjects[:sample_size], scores, strict=False):
            features = np.hstack([np.broadcast_to(subject, parents.shape), parents], dtype=np.float32)
            expected, seconds = measure_cpu_time(lambda: model.predict_proba(features)[:, 1])  # noqa: B023
            baseline, max_error = baseline + seconds, max(max_error, np.abs(expected - row).max())
        ratio = (baseline / sample_size) / (bitset_seconds / len(subjects))
        print(f"Forest on {name}: {ratio:.0f} times predict_proba's speed; scores differ by at most {max_error:.0e}")


def train_dense_autoencoder(matrix: sparse.csr_array, dim: int, epochs: int) -> Vectors:
    """Equations 3-5 as written, on the same matrix: Adam at 0.001, batches of 128, every output computed."""
    torch.manual_seed(0)
    rows, columns = matrix.shape
    encoder, decoder = torch.nn.Linear(columns, dim), torch.nn.Linear(dim, columns)
    optimiser = torch.optim.Adam([*encoder.parameters(), *decoder.parameters()], fused=True)
    matrix = matrix.astype(np.float32)
    for _ in range(epochs):
        for batch in torch.randperm(rows).split(128):
            target = torch.from_numpy(matrix[batch.numpy()].toarray())
            optimiser.zero_grad()
            outputs = decoder(encoder(target).relu())
            torch.nn.functional.binary_cross_entropy_with_logits(outputs, target, reduction="sum").backward()
            optimiser.step()
    return np.maximum(matrix @ encoder.weight.detach().numpy().T + encoder.bias.detach().numpy(), 0)


def benchmark_autoencoder(args: argparse.Namespace) -> None:
    """Compare InME at 50 dimensions with the dense autoencoder."""
    training_ontology, _ = hide_edges(args.data / FILES["FoodOn"])
    index = build_lexicon(training_ontology)
    sparse_embedding, seconds = measure_cpu_time(lambda: embed(training_ontology, "inme"))
    with limit_native_threads():
        codes, baseline = measure_cpu_time(
            lambda: train_dense_autoencoder(index.build_inverted_index(), 50, args.epochs)
        )
    dense = Embedding.from_word_vectors(index.labels, index.words, codes)
    print(f"InME: {seconds:.1f} s, MRR {compute_mrr(args.data, sparse_embedding.entities, True):.3f}")
    print(f"Dense, {args.epochs} epochs: {baseline:.0f} s, MRR {compute_mrr(args.data, dense.entities, True):.3f}")
    print(f"Autoencoder: {baseline / seconds:.0f} times faster")


def benchmark_owl2vec(args: argparse.Namespace) -> None:
    """Reading the file counts in both of our times, as it does in the authors'."""
    path, recipe, random = args.data / FILES["FoodOn"], Recipe(), np.random.default_rng(0)
    _, read_seconds = measure_cpu_time(lambda: read(path))
    training_ontology, _ = hide_edges(path)
    documents, index_seconds = measure_cpu_time(lambda: Documents(training_ontology, recipe))
    tokens, sampling_seconds = measure_cpu_time(
        lambda: sum(len(b.tokens) for _ in range(recipe.epochs) for b in documents.sample_epoch(random))
    )
    embedding, training_seconds = measure_cpu_time(lambda: embed(training_ontology, recipe, dim=100))
    corpus_seconds, total_seconds = read_seconds + index_seconds + sampling_seconds, read_seconds + training_seconds
    mrr = compute_mrr(args.data, embedding.entities, False)
    print(f"OWL2Vec*: corpus of {tokens:,} tokens {corpus_seconds:.1f} s, in all {total_seconds:.0f} s, MRR {mrr:.3f}")
    if args.reference:
        output = subprocess.run(shlex.split(args.reference), stdout=subprocess.PIPE, text=True, check=True).stdout
        *seconds, file = output.splitlines()[-1].split(maxsplit=2)
        reference_corpus, reference_total = np.cumsum(np.array(seconds, float))
        rows = {iri: values for iri, *values in map(str.split, Path(file).read_text(encoding="utf-8").splitlines())}
        mrr = compute_mrr(
            args.data, np.array([rows[entity.iri] for entity in training_ontology.entities], np.float32), False
        )
        print(f"The authors' code: corpus {reference_corpus:.0f} s, in all {reference_total:.0f} s, MRR {mrr:.3f}")
        corpus_ratio, total_ratio = reference_corpus / corpus_seconds, reference_total / total_seconds
        print(f"OWL2Vec*: corpus {corpus_ratio:.0f} times faster, in all {total_ratio:.0f} times")


def benchmark_go(args: argparse.Namespace) -> None:
    """Take GO from file to suggestions with the paper's settings. It comes first, for a true memory peak."""
    started, settings = time.perf_counter(), Settings(method="forest", dim=100, unfiltered=True)
    run, seconds = measure_cpu_time(lambda: pipeline.run(read(args.data / FILES["GO"]), settings))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**30 if sys.platform == "darwin" else 2**20)
    subjects, wall = len({suggestion.edge.subject for suggestion in run.suggestions}), time.perf_counter() - started
    print(f"GO: suggestions for {subjects:,} classes in {wall:.0f} s ({seconds:.0f} CPU seconds) and {peak:.1f} GB")


def main() -> None:
    parts = {
        part.__name__.removeprefix("benchmark_"): part
        for part in (benchmark_go, benchmark_forest, benchmark_autoencoder, benchmark_owl2vec)
    }
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; by default all")
    parser.add_argument("--epochs", type=int, default=40, help="of the dense autoencoder")
    parser.add_argument("--reference", metavar="COMMAND")
    args = parser.parse_args()
    if set(args.parts) - set(parts):
        parser.error(f"choose parts from {', '.join(parts)}")
    for name in args.parts or parts:
        parts[name](args)


if __name__ == "__main__":
    main()
