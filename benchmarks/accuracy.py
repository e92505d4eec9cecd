"""Reproduce the headline results of the default ranker from the public files.

    python -m benchmarks.accuracy DATA [--part valid] [--only GO later ...]

DATA holds the files named in `DATASETS` and `RELEASES`. docs/results.md gives their origins.
"""

import argparse
from pathlib import Path
from statistics import fmean

import numpy as np
from msgspec import structs

from ontosub import Ontology, Settings, read, run
from ontosub.analysis.evaluation import evaluate, split_edges
from ontosub.ontology import Relation
from ontosub.reasoning.reachability import Reachability

DATASETS: dict[str, tuple[str, Relation, int]] = {
    "GO": ("paper/go.obo.gz", "subclass", 1),
    "FoodOn": ("paper/foodon.owl.gz", "subclass", 1),
    "HeLiS": ("paper/helis.ttl.gz", "type", 1),
    "EKAW": ("paper/ekaw.owl", "subclass", 10),
    "pizza": ("formats/pizza.owl", "subclass", 10),
}
"""Each file, the relation to hide, and the number of seeds to average."""
RELEASES = ("releases/go-2020.obo.gz", "releases/go-2021.obo.gz")


def measure_hidden_edges(ontology: Ontology, relation: Relation, seed_count: int, part: str) -> dict[str, float]:
    """Return the metrics of the `part` edges of `ontology`, averaged over `seed_count` random splits."""
    splits = (split_edges(ontology, seed, relation) for seed in range(seed_count))
    results = [evaluate(ontology, Settings(), split=structs.replace(s, test=getattr(s, part))).overall for s in splits]
    return {name: round(fmean(getattr(result, name) for result in results), 3) for name in results[0].__struct_fields__}


def count_confirmed_edges(old: Ontology, new: Ontology) -> dict[str, int]:
    """Count the top rows of the queue of `old` that `new` asserts. Rows that it only entails are skipped."""
    queue = run(old).suggestions
    subjects, parents = np.array([ids for s in queue if (ids := new.get_endpoint_ids(s.edge))], np.int32).T
    is_asserted = new.hierarchy.parent_matrix[subjects, parents]
    hits = is_asserted[is_asserted | ~Reachability(new.hierarchy).is_subsumed(subjects, parents)]
    return {"rows": len(queue), **{f"confirmed_of_top_{depth}": int(hits[:depth].sum()) for depth in (100, 1000)}}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data_directory", type=Path, metavar="DATA")
    parser.add_argument("--part", choices=["valid", "test"], default="test")
    parser.add_argument("--only", nargs="+", choices=[*DATASETS, "later"], default=[*DATASETS, "later"])
    args = parser.parse_args()
    for name in args.only:
        if name == "later":
            print(name, count_confirmed_edges(*(read(args.data_directory / path) for path in RELEASES)), flush=True)
        else:
            path, relation, seed_count = DATASETS[name]
            ontology = read(args.data_directory / path)
            print(name, measure_hidden_edges(ontology, relation, seed_count, args.part), flush=True)


if __name__ == "__main__":
    main()
