"""Time the map, beside openTSNE with its default settings.

    python -m benchmarks.map [ONTOLOGY ...] [--plain-up-to 50000]

It maps each ontology's InME embedding, by default the sample's. "Recall" is the fraction of a term's 10
nearest neighbours in the embedding that are also among its 10 nearest on the map, over 1,000 terms.
Both methods get one core and the same unit vectors.
"""

import argparse
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from openTSNE import TSNE
from sklearn.neighbors import NearestNeighbors
from threadpoolctl import threadpool_limits

from ontosub import formats
from ontosub.analysis.entity_map import compute_entity_map
from ontosub.embeddings import embed
from ontosub.embeddings.neighbors import Vectors, center_and_normalize
from ontosub.ontology import Ontology

SAMPLE_PATH = Path(__file__).parents[1] / "assets" / "sample.ttl"


def compute_neighbor_recall(points: Vectors, layout: Vectors) -> float:
    """Return the fraction of neighbors in `layout` (n, 2) that are neighbors in `points` (n, d), ties included."""
    neighbor_count = min(10, len(points) - 1)
    query_ids = np.random.default_rng(0).permutation(len(points))[:1000]
    radii = NearestNeighbors(n_neighbors=neighbor_count + 1).fit(points).kneighbors(points[query_ids])[0][:, -1:]
    layout_neighbors = (
        NearestNeighbors(n_neighbors=neighbor_count + 1).fit(layout).kneighbors(layout[query_ids])[1][:, 1:]
    )
    return float(np.mean(np.linalg.norm(points[layout_neighbors] - points[query_ids, None], axis=2) <= radii + 1e-4))


def run_ontosub(ontology: Ontology, vectors: Vectors) -> Vectors:
    """Return the layout of `vectors` as the map job computes it, clustering and naming included."""
    return compute_entity_map(ontology, vectors).positions


def run_opentsne_defaults(points: Vectors) -> Vectors:
    with threadpool_limits(1):
        return np.array(TSNE(random_state=0).fit(points))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("ontologies", nargs="*", type=Path, default=[SAMPLE_PATH])
    parser.add_argument("--plain-up-to", type=int, default=50_000, help="skip the defaults above this many terms")
    arguments = parser.parse_args()
    print("| Ontology | Terms | Method | Seconds | CPU seconds | Recall |\n|---|---|---|---|---|---|")
    for path in arguments.ontologies:
        ontology = formats.read(path)
        vectors = embed(ontology, "inme").entities
        points = center_and_normalize(vectors)
        methods: dict[str, Callable[[], Vectors]] = {"OntoSub": partial(run_ontosub, ontology, vectors)}
        if len(points) <= arguments.plain_up_to:
            methods["openTSNE defaults"] = partial(run_opentsne_defaults, points)
        for name, method in methods.items():
            wall_start, cpu_start = time.perf_counter(), time.process_time()
            layout = method()
            times = f"{time.perf_counter() - wall_start:.1f} | {time.process_time() - cpu_start:.1f}"
            print(
                f"| {path.name} | {len(points):,} | {name} | {times} | {compute_neighbor_recall(points, layout):.2f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
