"""Reproduce the tables of the self-matching paper, and the EKAW clusters of the OWL2Vec paper.

    python -m benchmarks.reproduce DATA CACHE [--only PATTERN ...]

DATA holds go.obo.gz, foodon.owl.gz, helis.ttl.gz and ekaw.owl. Embeddings and finished rows are kept in CACHE,
so a run can be stopped and resumed. Empty it after changing a method. The tables are printed as Markdown.
"""

import argparse
import os
import sys
import time
from fnmatch import fnmatch
from functools import cache
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from ontosub.analysis import evaluation
from ontosub.analysis.evaluation import RankMetrics, Slice, Split
from ontosub.analysis.evaluation_clusters import cluster_classes
from ontosub.embeddings import embed
from ontosub.formats import read
from ontosub.ontology import Ontology
from ontosub.ranking import paper
from ontosub.settings import Method, Settings

FILES = {"GO": "go.obo.gz", "FoodOn": "foodon.owl.gz", "HeLiS": "helis.ttl.gz"}


class Row(NamedTuple):
    """One run, with the settings of the paper's Table 8 and the MRR that it reports."""

    ontology: str
    embeddings: str
    dim: int
    self_matching: bool
    published: float
    method: Method = "forest"

    @property
    def name(self) -> str:
        """What `--only` matches, such as ``GO.inme.100.self``."""
        kind = self.method if self.method != "forest" else "self" if self.self_matching else "plain"
        return f"{self.ontology}.{self.embeddings}.{self.dim}.{kind}"


ROWS = [
    Row("GO", "inme", 100, True, 0.253),
    Row("GO", "inme", 100, False, 0.196),
    Row("GO", "come", 100, True, 0.193),
    Row("GO", "come", 100, False, 0.161),
    Row("GO", "inme+come", 100, True, 0.240),
    Row("GO", "inme+word2vec", 100, True, 0.225),
    Row("GO", "come+word2vec", 50, True, 0.198),
    Row("GO", "inme+owl2vec", 100, True, 0.225),
    Row("GO", "come+owl2vec", 100, True, 0.194),
    Row("GO", "owl2vec", 100, False, 0.150),
    Row("GO", "owl2vec", 100, False, 0.157, "distance"),
    Row("GO", "opa2vec", 100, False, 0.112),
    Row("GO", "onto2vec", 100, False, 0.024),
    Row("GO", "rdf2vec", 100, False, 0.061),
    Row("GO", "transe", 100, False, 0.069),
    Row("GO", "transr", 100, False, 0.037),
    Row("GO", "distmult", 100, False, 0.064),
    Row("GO", "elem", 100, False, 0.023),
    Row("FoodOn", "inme", 50, True, 0.282),
    Row("FoodOn", "inme", 50, False, 0.246),
    Row("FoodOn", "come", 50, True, 0.229),
    Row("FoodOn", "come", 50, False, 0.203),
    Row("FoodOn", "inme+come", 50, True, 0.292),
    Row("FoodOn", "inme+word2vec", 50, True, 0.306),
    Row("FoodOn", "come+word2vec", 50, True, 0.274),
    Row("FoodOn", "inme+owl2vec", 50, True, 0.282),
    Row("FoodOn", "come+owl2vec", 50, True, 0.248),
    Row("FoodOn", "owl2vec", 100, False, 0.198),
    Row("FoodOn", "owl2vec", 100, False, 0.125, "distance"),
    Row("FoodOn", "opa2vec", 100, False, 0.149),
    Row("FoodOn", "onto2vec", 100, False, 0.048),
    Row("FoodOn", "rdf2vec", 100, False, 0.076),
    Row("FoodOn", "transe", 100, False, 0.103),
    Row("FoodOn", "transr", 100, False, 0.070),
    Row("FoodOn", "distmult", 100, False, 0.112),
    Row("FoodOn", "elem", 100, False, 0.066),
    Row("HeLiS", "inme", 100, True, 0.505),
    Row("HeLiS", "inme", 100, False, 0.570),
    Row("HeLiS", "come", 200, True, 0.549),
    Row("HeLiS", "come", 200, False, 0.572),
    Row("HeLiS", "inme+come", 50, False, 0.566),
    Row("HeLiS", "inme+word2vec", 200, False, 0.540),
    Row("HeLiS", "come+word2vec", 200, True, 0.517),
    Row("HeLiS", "inme+owl2vec-combined", 100, False, 0.601),
    Row("HeLiS", "come+owl2vec-combined", 100, False, 0.623),
    Row("HeLiS", "owl2vec-combined", 100, False, 0.583),
    Row("HeLiS", "owl2vec-combined", 100, False, 0.216, "distance"),
    Row("HeLiS", "opa2vec", 100, False, 0.351),
    Row("HeLiS", "onto2vec", 100, False, 0.333),
    Row("HeLiS", "rdf2vec", 100, False, 0.384),
    Row("HeLiS", "transe", 100, False, 0.398),
    Row("HeLiS", "transr", 100, False, 0.384),
    Row("HeLiS", "distmult", 100, False, 0.328),
    Row("HeLiS", "elem", 100, False, 0.113),
]

# Tables 7 and 3, in the order of `evaluation.slices`, and for OWL2Vec* the self-prediction of Table 2.
PUBLISHED_SLICES = {
    "GO.inme.100.self": (0.270, 0.211, 0.331, 0.218, None),
    "GO.inme.100.plain": (0.204, 0.189, 0.061, 0.035, None),
    "GO.owl2vec.100.plain": (0.136, 0.187, 0.041, 0.043, 0.002),
    "GO.owl2vec.100.distance": (0.160, 0.135, 0.351, 0.355, 1.0),
    "FoodOn.inme.50.self": (0.205, 0.313, 0.135, 0.243, None),
    "FoodOn.inme.50.plain": (0.192, 0.274, 0.028, 0.017, None),
    "FoodOn.owl2vec.100.plain": (0.158, 0.220, 0.013, 0.003, 0.002),
    "FoodOn.owl2vec.100.distance": (0.102, 0.126, 0.173, 0.341, 1.0),
    "HeLiS.inme.100.self": (None, 0.511, None, 0.023, None),
    "HeLiS.inme.100.plain": (None, 0.577, None, 0.009, None),
    "HeLiS.owl2vec-combined.100.plain": (None, 0.590, None, 0.030, 0.012),
    "HeLiS.owl2vec-combined.100.distance": (None, 0.215, None, 0.285, 1.0),
}


class Result(msgspec.Struct):
    """A row's figures on the test edges."""

    overall: RankMetrics
    slices: tuple[Slice, ...]
    self_prediction: float


@cache
def hide_edges(path: Path) -> tuple[Ontology, Split]:
    """Return an ontology without the hidden edges of seed 0, and that split."""
    ontology = read(path)
    split = evaluation.split_edges(ontology)
    return ontology.without_edges(split.hidden), split


def measure_row(row: Row, data: Path, cache_directory: Path) -> Result:
    """Embed, unless that was done before, then train and rank."""
    training_ontology, split = hide_edges(data / FILES[row.ontology])
    parts = []
    for name in row.embeddings.split("+"):
        path = cache_directory / f"{row.ontology}.{name}.{row.dim}.npy"
        if not path.exists():
            np.save(
                temporary_path := path.with_suffix(f".{os.getpid()}.npy"),
                embed(training_ontology, name, dim=row.dim).entities,
            )
            temporary_path.replace(path)
        parts.append(np.load(path))
    ranker = paper.train_vector_ranker(
        training_ontology, np.hstack(parts), Settings(method=row.method, self_matching=row.self_matching)
    )
    ranks = evaluation.rank_edges(ranker, training_ontology, split.test)
    return Result(
        ranks.compute_metrics(), evaluation.compute_slices(ranks, split), evaluation.compute_self_prediction(ranker, 0)
    )


def print_table(header: str, rows: list[list[str]]) -> None:
    """Print a Markdown table."""
    titles = header.split(", ")
    print("\n".join(f"| {' | '.join(cells)} |" for cells in [titles, ["---"] * len(titles), *rows]), end="\n\n")


def print_results(results: dict[Row, Result]) -> None:
    """Print Tables 5 and 6 as one, and Tables 2, 3 and 7 as another."""
    overall, sliced = [], []
    for row in ROWS:
        method = row.method + (", self-matching" if row.self_matching else "")
        start = [row.ontology, row.embeddings.replace("+", " + "), str(row.dim), method]
        if (result := results.get(row)) is None:
            overall.append([*start, f"{row.published:.3f}", "not run", "", "", ""])
            continue
        overall.append([*start, *(f"{x:.3f}" for x in (row.published, *msgspec.structs.astuple(result.overall)[1:]))])
        if row.name in PUBLISHED_SLICES:
            measured = [part.figures.mrr if part.figures.count else None for part in result.slices]
            pairs = zip([*measured, result.self_prediction], PUBLISHED_SLICES[row.name], strict=True)
            cells = ["–" if a is None else f"{a:.3f}" + ("" if b is None else f" ({b:.3f})") for a, b in pairs]
            sliced.append([*start[:2], method, *cells])
    print_table("Ontology, Embedding, Size, Ranker, Paper's MRR, MRR, Hits@1, Hits@5, Hits@10", overall)
    kinds = "Both linked, Isolated subject, Isolated parent, Both isolated, Self-prediction"
    print_table("Ontology, Embedding, Ranker, " + kinds, sliced)
    counts = {row.ontology: [str(part.figures.count) for part in result.slices] for row, result in results.items()}
    print_table("Test edges, " + kinds.removesuffix(", Self-prediction"), [[k, *v] for k, v in counts.items()])


def print_clusters(path: Path) -> None:
    """Compare clusters of EKAW, as the mean of five seeds."""
    ekaw, rows = read(path), []
    for name in ("owl2vec-node2vec", "owl2vec-iri", "onto2vec", "rdf2vec"):
        clusterings = [cluster_classes(ekaw, embed(ekaw, name, seed=seed).entities) for seed in range(5)]
        rows.append([name, *(f"{x:.2f}" for x in np.mean([(c.separation, c.agreement) for c in clusterings], axis=0))])
    print_table("Embedding, Silhouette, Agreement with the top classes", rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("cache", type=Path)
    parser.add_argument("--only", nargs="*", default=["*"], help="rows to run, such as 'FoodOn.inme.*' or EKAW")
    args = parser.parse_args()
    args.cache.mkdir(parents=True, exist_ok=True)

    def is_selected(name: str) -> bool:
        return any(fnmatch(name, pattern) for pattern in args.only)

    results = {}
    for row in ROWS:
        path = args.cache / f"{row.name}.json"
        if not path.exists() and is_selected(row.name):
            started = time.process_time()
            path.write_bytes(msgspec.json.encode(measure_row(row, args.data, args.cache)))
            print(f"{row.name}: {time.process_time() - started:.0f} CPU seconds", file=sys.stderr)
        if path.exists():
            results[row] = msgspec.json.decode(path.read_bytes(), type=Result)
    print_results(results)
    if is_selected("EKAW"):
        print_clusters(args.data / "ekaw.owl")


if __name__ == "__main__":
    main()
