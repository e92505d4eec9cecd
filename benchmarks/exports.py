"""Time each export format: python -m benchmarks.exports DATA [FILE ...]

DATA is the directory of real ontologies. Each gets up to 1,000 random edges with provenance, of which a third
replace a parent. The time of a patch includes parsing its result, but not the first parse. Random edges clash, so
the writers are timed without the reasoner, which `benchmarks.reasoning` times.
"""

import argparse
import datetime
import difflib
import random
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from ontosub.export import Change, ExportSource, to_axiom_changes
from ontosub.export.screening import screen_changes
from ontosub.formats import Upload
from ontosub.formats.sheets import SHEET_FORMATS, markdown_summary, parse_sheet, serialize_sheet
from ontosub.formats.writers import find_kgcl_failures, write_changes, write_kgcl, write_robot_template
from ontosub.ontology import AxiomChange, Ontology
from ontosub.suggestion import Suggestion

FILES = [
    *("formats/pizza.owl", "formats/gistCore.ttl", "formats/schemaorg.nt.gz", "formats/schemaorg.jsonld"),
    *("formats/stato-1.3.owl", "formats/eco-imports/eco-edit.owl", "formats/oeo-physical.omn", "formats/symp.json"),
    *("paper/helis.ttl.gz", "paper/foodon.owl.gz", "paper/go.obo.gz"),
]
EDGE_COUNT = 1000
SHEET_ROW_COUNT = 10_000
SUGGESTIONS_PER_ENTITY = 50


def time_call[T](file_name: str, operation: str, row_count: int, function: Callable[[], T]) -> T:
    """Call `function`, print a table row with its wall-clock and CPU time, and return its result."""
    wall_start, cpu_start = time.perf_counter(), time.process_time()
    result = function()
    wall_seconds, cpu_seconds = time.perf_counter() - wall_start, time.process_time() - cpu_start
    print(f"| {file_name} | {operation} | {row_count:,} | {wall_seconds:.2f} | {cpu_seconds:.2f} |")
    return result


def generate_changes(source: ExportSource) -> list[AxiomChange]:
    """Return seeded random changes that apply to `source`."""
    ontology, rng, changes = source.ontology, random.Random(0), []
    subjects = rng.sample(range(len(ontology.entities)), min(EDGE_COUNT, len(ontology.entities)))
    for index, subject in enumerate(subjects):
        replaced_iris = tuple(
            ontology.entities[i].iri for i in ontology.hierarchy.get_parents(subject)[: index % 3 == 0]
        )
        edge = ontology.edge(subject, rng.randrange(ontology.class_count))
        changes.append(Change(edge, replaced_iris, "0000-0002-1825-0097", datetime.date(2024, 2, 1)))
    return screen_changes(source, to_axiom_changes(changes), {}).changes


def time_writers(file_name: str, source: ExportSource, *, include_difflib: bool) -> None:
    """Time the patch, the diff, the ROBOT template and KGCL."""
    upload, ontology, changes = source.upload, source.ontology, generate_changes(source)
    time_writer = partial(time_call, file_name, row_count=len(changes))
    result = time_writer(f"patch ({upload.main.format})", function=lambda: write_changes(upload, ontology, changes))
    time_writer("pack for download", function=lambda: result.download)
    time_writer("diff", function=lambda: result.diff)
    if include_difflib:
        pairs = [(r.before.text.splitlines(), r.after.text.splitlines()) for r in result.revisions]
        time_writer("diff by difflib", function=lambda: [list(difflib.unified_diff(*pair)) for pair in pairs])
    time_writer("ROBOT template", function=lambda: write_robot_template(ontology, changes))
    unwritable = dict(find_kgcl_failures(ontology, changes))
    kgcl_changes = [change for change in changes if change not in unwritable]
    time_call(file_name, "KGCL", len(kgcl_changes), lambda: write_kgcl(ontology, kgcl_changes))


def time_sheets(file_name: str, ontology: Ontology) -> None:
    """Time the serialization and the parsing of sheets of random suggestions."""
    rng = random.Random(0)
    queue = [
        Suggestion(ontology.edge(subject, parent), rng.random(), ("its definition begins with the parent's name",))
        for subject in range(len(ontology.entities))
        for parent in rng.sample(range(ontology.class_count), min(SUGGESTIONS_PER_ENTITY, ontology.class_count))
    ]
    serialize_queue = partial(serialize_sheet, "tsv", ontology, queue, include_context=False)
    time_call(file_name, "whole queue as TSV", len(queue), serialize_queue)
    time_call(file_name, "Markdown summary", len(queue), lambda: markdown_summary(ontology, queue))
    rows = queue[:SHEET_ROW_COUNT]
    for name in SHEET_FORMATS.values():
        data = time_call(file_name, f"write {name} sheet", len(rows), partial(serialize_sheet, name, ontology, rows))
        time_call(file_name, f"read {name} sheet", len(rows), partial(parse_sheet, data, ontology))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("files", nargs="*", default=FILES, help="paths below DATA; the first and last get sheets too")
    parser.add_argument("--plain", action="store_true", help="also time difflib, which can take minutes")
    args = parser.parse_args()
    print("| File | Export | Rows | Seconds | CPU seconds |\n|---|---|--:|--:|--:|")
    for file in args.files:
        file_name, source = Path(file).name, ExportSource(Upload.from_path(args.data / file))
        time_writers(file_name, source, include_difflib=args.plain)
        if file in (args.files[0], args.files[-1]):
            time_sheets(file_name, source.ontology)


if __name__ == "__main__":
    main()
