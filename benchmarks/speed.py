"""Time every feature, small and large, through each interface.

    python -m benchmarks.speed DATA [--only PART ...] [--reference COMMAND]

The parts "files", "shapes", "contention", "commands" and "python" are timed here. The others run the
benchmark of that name. COMMAND goes to paper_speed. All together take about an hour on two cores.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import ontosub
from ontosub.embeddings import EMBEDDINGS

FILES = {
    "pizza": "formats/pizza.owl",
    "ENVO": "releases/envo-2025.obo.gz",
    "FoodOn": "paper/foodon.owl.gz",
    "GO": "paper/go.obo.gz",
    "ChEBI": "large/chebi.obo.gz",
}
SHAPES: dict[str, tuple[int, Callable[[int], int]]] = {
    "chain": (10_000, lambda child: child - 1),
    "homonyms": (5_000, lambda child: (child - 1) // 50),
    "star": (100_001, lambda child: 0),
    "tree": (440_000, lambda child: (child - 1) // 6),
}
"""The class count of each generated ontology, and the function from a class index to its parent index."""


def time_command(*arguments: object) -> str:
    """Run ``ontosub`` with `arguments` in a new process, and return its wall time and peak memory."""
    start_time = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, "-m", "ontosub", *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"ontosub {' '.join(map(str, arguments))} failed")
    gigabytes = usage.ru_maxrss / (1e9 if sys.platform == "darwin" else 1e9 / 1024)
    return f"{time.perf_counter() - start_time:.2f} s, {gigabytes:.2f} GB"


def time_call(function: Callable[..., object], *arguments: object) -> str:
    """Call `function` with `arguments`, and return its wall time."""
    start_time = time.perf_counter()
    function(*arguments)
    return f"{time.perf_counter() - start_time:.2f} s"


def time_suggest(file: Path, output_directory: Path) -> str:
    return time_command("suggest", file, "--out", output_directory / "queue.tsv")


def time_files(data_directory: Path, output_directory: Path) -> Iterator[tuple[str, str]]:
    # The first run after installing compiles the kernels, once.
    time_suggest(data_directory / FILES["pizza"], output_directory)
    for name, file in FILES.items():
        yield f"suggest {name}", time_suggest(data_directory / file, output_directory)
        if edge_count := (output_directory / "queue.tsv").read_bytes().count(b"\n") - 1:
            output_path = output_directory / Path(file).name
            # Each row is checked alone, so the whole queue may clash.
            arguments = data_directory / file, output_directory / "queue.tsv", "--accept-all", "--no-refuse-clashes"
            yield f"apply {edge_count:,} to {name}", time_command("apply", *arguments, "--out", output_path)


def time_shapes(data_directory: Path, output_directory: Path) -> Iterator[tuple[str, str]]:
    for name, (class_count, get_parent) in SHAPES.items():
        rng, labels = random.Random(0), ["thing"]
        with (output_directory / "generated.obo").open("w") as file:
            file.write("format-version: 1.2\n\n[Term]\nid: X:0\nname: thing\n")
            for term in range(1, class_count):
                word = f"w{int(rng.paretovariate(0.2)) % 10**6}"
                parent_words = labels[get_parent(term)].split()[-3:]
                labels.append("thing" if name == "homonyms" else " ".join([word, *parent_words]))
                file.write(f"\n[Term]\nid: X:{term}\nname: {labels[term]}\nis_a: X:{get_parent(term)}\n")
                file.write(f'def: "A {labels[get_parent(term)]} that has {labels[rng.randrange(term)]}." []\n')
        yield f"suggest {name} of {class_count:,}", time_suggest(output_directory / "generated.obo", output_directory)


def time_contention(data_directory: Path, output_directory: Path) -> Iterator[tuple[str, str]]:
    yield "suggest ENVO", time_suggest(data_directory / FILES["ENVO"], output_directory)
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as busy_process:
        try:
            yield "suggest ENVO beside a busy process", time_suggest(data_directory / FILES["ENVO"], output_directory)
        finally:
            busy_process.kill()


def time_commands(data_directory: Path, output_directory: Path) -> Iterator[tuple[str, str]]:
    yield "--help", time_command("--help")
    for name in ("pizza", "GO"):
        for subcommand in ("inspect", "embed", "evaluate"):
            yield f"{subcommand} {name}", time_command(subcommand, data_directory / FILES[name])


def time_python_api(data_directory: Path, output_directory: Path) -> Iterator[tuple[str, str]]:
    """Time the API in one process, whose first row includes the imports."""
    for name in ("pizza", "ENVO", "GO"):
        yield f"read {name}", time_call(ontosub.read, data_directory / FILES[name])
        ontology = ontosub.read(data_directory / FILES[name])
        for embedding in ("inme", "come", "word2vec") if name == "GO" else EMBEDDINGS:
            yield f"embed {name} by {embedding}", time_call(ontosub.embed, ontology, embedding)
        yield f"run {name}", time_call(ontosub.run, ontology)


def main() -> None:
    local_benchmarks = {
        "files": time_files,
        "shapes": time_shapes,
        "contention": time_contention,
        "commands": time_commands,
        "python": time_python_api,
    }
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", metavar="PART")
    parser.add_argument("--reference", metavar="COMMAND")
    args = parser.parse_args()
    pizza, envo, foodon, go, chebi = (args.data / file for file in FILES.values())
    external_benchmarks = {
        "reading": [[pizza], [go]],
        "exports": [[args.data]],
        "reasoning": [[pizza, foodon, go]],
        "map": [[pizza, envo, go, "--plain-up-to", "10000"]],
        "browser": [[envo], [foodon], [go], [chebi]],
        "paper_speed": [[args.data / "paper", *(["--reference", args.reference] if args.reference else [])]],
    }
    failed_parts = []
    # A child inherits this process's peak memory, so the in-process part runs last.
    for part in sorted(args.only or [*local_benchmarks, *external_benchmarks], key="python".__eq__):
        print(f"\n== {part}", flush=True)
        if part in external_benchmarks:
            for arguments in external_benchmarks[part]:
                print(Path(arguments[0]).name, flush=True)
                if subprocess.run([sys.executable, "-m", f"benchmarks.{part}", *arguments], check=False).returncode:
                    failed_parts.append(part)
        elif part in local_benchmarks:
            with tempfile.TemporaryDirectory() as output_directory:
                for operation, measurement in local_benchmarks[part](args.data, Path(output_directory)):
                    print(f"{operation:<40}{measurement}", flush=True)
        else:
            parser.error(f"choose from {', '.join([*local_benchmarks, *external_benchmarks])}")
    sys.exit(f"Failed, or missed a target: {', '.join(failed_parts)}" if failed_parts else 0)


if __name__ == "__main__":
    main()
