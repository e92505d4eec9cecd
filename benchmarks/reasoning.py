"""Time each logical check in CPU seconds, on files or on generated shapes.

python -m benchmarks.reasoning FILE_OR_SHAPE...     # shapes: chain, star, wide; add "+" for definitions
"""

import argparse
from collections.abc import Callable

import numpy as np

from benchmarks.clock import get_cpu_seconds
from ontosub.formats import read
from ontosub.ontology import Entity, Ids, Ontology, build_construct
from ontosub.reasoning import Classification, Retirement, Status, check_together, classify, screen

SHAPES: dict[str, tuple[int, Callable[[int], int]]] = {
    "chain": (10_000, lambda child: child - 1),
    "star": (100_001, lambda child: 0),
    "wide": (400_000, lambda child: (child - 1) // 6),
}


def generate_ontology(shape: str) -> Ontology:
    """Build a tree. With "+", its classes have parts, some are defined by them, and two are disjoint."""
    class_count, get_parent = SHAPES[shape.rstrip("+")]
    iris = [f"urn:class:{index:07}" for index in range(class_count + 1)]
    axioms = [build_construct("SubClassOf", iris[child], iris[get_parent(child)]) for child in range(1, class_count)]
    if shape.endswith("+"):
        for index in range(10, class_count, 10):
            part = build_construct("ObjectSomeValuesFrom", "urn:part", iris[index - 5])
            definition = build_construct("ObjectIntersectionOf", iris[get_parent(index)], part)
            axioms.append(build_construct("EquivalentClasses", iris[index], definition))
        axioms.append(build_construct("DisjointClasses", iris[0], iris[class_count]))
    return Ontology(tuple(Entity(iri, "class", iri) for iri in iris), tuple(axioms))


def sample_plausible_edges(classification: Classification, count: int, rng: np.random.Generator) -> tuple[Ids, Ids]:
    """Sample `count` distinct edges whose `statuses` are OK, each to a sibling or to a sibling's other parent."""
    hierarchy = classification.hierarchy
    unique_edges: dict[tuple[int, int], None] = {}
    for subject in rng.choice(np.flatnonzero(hierarchy.parent_counts), 4 * count).tolist():
        sibling = int(rng.choice(hierarchy.get_children(int(rng.choice(hierarchy.get_parents(subject))))))
        parent = sibling if rng.random() < 0.5 else rng.choice(hierarchy.get_parents(sibling))
        if parent < classification.ontology.class_count:
            unique_edges[subject, int(parent)] = None
    subject_ids, parent_ids = np.array(list(unique_edges), np.int32).T
    rows = np.flatnonzero(classification.statuses(subject_ids, parent_ids) == Status.OK)[:count]
    return subject_ids[rows], parent_ids[rows]


def print_timings(name: str, ontology: Ontology) -> None:
    """Time each check on `ontology`, and print a Markdown table row headed `name`."""
    cells = [name, f"{len(ontology.entities):,}"]

    def measure_time[Result](function: Callable[[], Result]) -> Result:
        start = get_cpu_seconds()
        result = function()
        cells.append(f"{get_cpu_seconds() - start:.3f}")
        return result

    rng = np.random.default_rng(0)
    classification = measure_time(lambda: classify(ontology))
    pairs = (
        rng.integers(len(ontology.entities), size=2_000_000),
        rng.integers(ontology.class_count, size=2_000_000),
    )
    measure_time(lambda: classification.statuses(*pairs))
    subject_ids, parent_ids = sample_plausible_edges(classification, min(3_000, len(ontology.entities)), rng)
    screening = measure_time(lambda: screen(classification, subject_ids, parent_ids))
    admitted_rows = np.flatnonzero(classification.admit(subject_ids[:500], parent_ids[:500]) == Status.OK)
    accepted_edges = [ontology.edge(subject_ids[row], parent_ids[row]) for row in admitted_rows]
    measure_time(lambda: classification.statuses(pairs[0][:20_000], pairs[1][:20_000], accepted_edges))
    retirement = Retirement(
        classification, subject_ids[screening.statuses == Status.OK], parent_ids[screening.statuses == Status.OK]
    )
    batches = [(edge,) for edge in accepted_edges[:100]]
    measure_time(lambda: [retirement.find_retired(batches[:count]) for count in range(len(batches) + 1)])
    measure_time(lambda: check_together(ontology, accepted_edges, classification=classification))
    cells += [
        "yes" if classification.data.is_complete else "no",
        f"{screening.undecided.sum():,} of {len(subject_ids):,}",
    ]
    print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("inputs", nargs="+")
    inputs = parser.parse_args().inputs
    timings = "Classify | 2 million pairs | Screen | Status update | Up to 100 accepts | Joint check"
    print(f"| Input | Entities | {timings} | Classified in full | Undecided |")
    print("|---" * 10 + "|")
    for argument in inputs:
        print_timings(
            argument.rsplit("/", 1)[-1],
            generate_ontology(argument) if argument.rstrip("+") in SHAPES else read(argument),
        )
