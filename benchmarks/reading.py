"""Time each parser, and the RDF/XML one beside owlready2.

    python -m benchmarks.reading ONTOLOGY [--output-directory DIRECTORY] [--extensions owl ttl ...]

OWLAPI, which needs a JDK and Debian's libowlapi-java, writes the ontology in each syntax: GO's OBO file
becomes 115 MB of RDF/XML. With --output-directory those files are kept for the next call. Each file is read in a
new process. It exits with 1 if a large RDF/XML file is not read 3 times faster than owlready2 loads it.
"""

import argparse
import multiprocessing
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

from benchmarks.clock import get_cpu_seconds
from ontosub import formats
from tests.formats.parsers.owlapi_conversion import EXTENSIONS, convert_files

TARGET_SPEEDUP, MIN_LARGE_FILE_BYTES = 3.0, 50_000_000


class Measurement(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def prepare_ontosub(path: Path) -> Callable[[], object]:
    return lambda: formats.read(path)


def prepare_owlready(path: Path) -> Callable[[], object]:
    import owlready2

    return owlready2.World().get_ontology(path.resolve().as_uri()).load


def _time_load(prepare: Callable[[Path], Callable[[], object]], path: Path) -> Measurement:
    load = prepare(path)
    start, cpu_start = time.perf_counter(), get_cpu_seconds()
    load()
    peak_megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Measurement(time.perf_counter() - start, get_cpu_seconds() - cpu_start, peak_megabytes)


def measure_load(name: str, prepare: Callable[[Path], Callable[[], object]], path: Path) -> Measurement:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as executor:
        result = executor.submit(_time_load, prepare, path).result()
    size = path.stat().st_size / 1e6
    print(
        f"| {name} | {size:.1f} | {result.seconds:.2f} | {result.cpu_seconds:.2f} | {result.megabytes:.0f} |",
        flush=True,
    )
    return result


def compare_parsers(source: Path, directory: Path, extensions: list[str]) -> bool:
    """Time `source` in the syntax of each of `extensions`, print a table, and return whether the target is met."""
    paths = {extension: directory / f"{source.name.partition('.')[0]}.{extension}" for extension in extensions}
    if missing_paths := [path for path in paths.values() if not path.exists()]:
        decompressed_path = directory / "source"
        decompressed_path.write_bytes(formats.Upload.from_path(source).main.data)
        convert_files([(decompressed_path, path) for path in missing_paths])
    print("| File | MB | Seconds | CPU seconds | Peak MB |\n|---|---|---|---|---|")
    measurements = {path: measure_load(path.name, prepare_ontosub, path) for path in (source, *paths.values())}
    if "owl" not in paths:
        return True
    rdfxml = paths["owl"]
    if formats.Upload.from_path(rdfxml).modules[0].imports:
        print("owlready2 is not timed, since it would fetch this ontology's imports.")
        return True
    baseline = measure_load(f"{rdfxml.name}, by owlready2", prepare_owlready, rdfxml)
    ratio, cpu_ratio = (
        baseline.seconds / measurements[rdfxml].seconds,
        baseline.cpu_seconds / measurements[rdfxml].cpu_seconds,
    )
    print(f"\nRDF/XML is read {ratio:.1f} times faster than owlready2 loads it ({cpu_ratio:.1f} by CPU time).")
    return ratio >= TARGET_SPEEDUP or rdfxml.stat().st_size < MIN_LARGE_FILE_BYTES


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("ontology", type=Path)
    parser.add_argument("--output-directory", type=Path)
    parser.add_argument("--extensions", nargs="*", choices=EXTENSIONS, default=EXTENSIONS)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary_directory:
        directory = arguments.output_directory or Path(temporary_directory)
        directory.mkdir(parents=True, exist_ok=True)
        sys.exit(0 if compare_parsers(arguments.ontology, directory, arguments.extensions) else 1)


if __name__ == "__main__":
    main()
