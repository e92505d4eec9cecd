"""Score the queues of the test ontologies against their model-labelled verdicts. Unsure counts as wrong.

python -m benchmarks.acceptance.evaluate CLONES
"""

import argparse
from pathlib import Path

import numpy as np

from benchmarks.acceptance.examples import read_verdicts
from benchmarks.acceptance.metrics import print_calibration
from benchmarks.acceptance.sources import read_release, read_sources
from ontosub import run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clone_directory", type=Path)
    clone_directory, results = parser.parse_args().clone_directory, []
    for source in (source for source in read_sources() if source.role == "test"):
        verdicts, queue = (
            read_verdicts(source.name),
            run(read_release(source, source.release, Path(), clone_directory)).suggestions,
        )
        rows = [
            (s.score, verdicts[pair] == "right") for s in queue if (pair := (s.edge.subject, s.edge.parent)) in verdicts
        ]
        right_count = sum(is_right for _, is_right in rows)
        print(
            f"{source.name}: {len(queue)} rows, {right_count} right, {len(queue) - len(rows)} without a verdict",
            flush=True,
        )
        results += rows
    print_calibration(*map(np.array, zip(*results, strict=True)))


if __name__ == "__main__":
    main()
