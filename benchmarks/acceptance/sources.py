"""The ontologies listed in ``ontologies.tsv``, read from git clones or from the data directory."""

import csv
import subprocess
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from msgspec import structs

from ontosub import Ontology, OntoSubError, Upload, read

EXCLUDED_NAMESPACES = ("/GO_", "/HP_", "/CHMO_", "/XAO_", "/MAXO_")
"""Ontologies that are used for testing. Their terms are dropped from every ontology that imports them."""


class Source(NamedTuple):
    """One row of ``ontologies.tsv``."""

    name: str
    """``X.labels`` is X reduced to labels and edges, and ``X.hidden`` lacks 30% of its edges. Both are in X's fold."""
    role: str
    """``train`` or ``test``."""
    licence: str
    repository: str
    """``OWNER/NAME`` on GitHub, or empty for a file in the data directory."""
    paths: str
    """Space-separated glob patterns of the ontology's files in `repository`."""
    release: str
    """A commit of `repository`, or a path in the data directory."""
    later_release: str
    """A newer release in the same form, or empty."""


def read_sources() -> list[Source]:
    """Return the rows of ``ontologies.tsv``."""
    with Path(__file__).with_name("ontologies.tsv").open(encoding="utf-8") as file:
        return [Source(**row) for row in csv.DictReader(file, delimiter="\t")]


def read_release(source: Source, release: str, data_directory: Path, clone_directory: Path) -> Ontology:
    """Read one `release` of `source`. Its clone is ``clone_directory/OWNER/NAME``."""
    if source.repository:
        ontology = _read_commit(clone_directory / source.repository, release, source.paths.split())
    else:
        ontology = read(data_directory / release)
    if source.name == "go.labels":
        edges = (ontology.edge(*pair).to_axiom() for pair in zip(*ontology.hierarchy.edges, strict=True))
        return Ontology(tuple(structs.replace(e, synonyms=(), definition="") for e in ontology.entities), tuple(edges))
    if source.name == "go":
        # Like go-basic, the edition that is evaluated, which has no logical definitions.
        return structs.replace(ontology, axioms=tuple(a for a in ontology.axioms if a.kind != "EquivalentClasses"))
    entities = tuple(e for e in ontology.entities if not any(namespace in e.iri for namespace in EXCLUDED_NAMESPACES))
    return structs.replace(ontology, entities=entities)


def _read_commit(clone: Path, commit: str, patterns: list[str]) -> Ontology:
    """Read the files of `commit` that match `patterns`. Several files are merged, and all their terms are own."""

    def run_git(*arguments: str) -> bytes:
        return subprocess.run(["git", "-C", clone, *arguments], capture_output=True, check=True).stdout

    paths = run_git("ls-tree", "-r", "--name-only", commit).decode().splitlines()
    modules = []
    for path in map(PurePosixPath, paths):
        if any(map(path.full_match, patterns)):
            with suppress(OntoSubError):  # A module may hold only imports or metadata.
                modules.append(read(Upload.from_files({path.name: run_git("show", f"{commit}:{path}")})))
    if len(modules) == 1:
        return modules[0]
    deprecated = {iri: replacements for module in modules for iri, replacements in module.deprecated.items()}
    # The module with the most annotations on a term is the one that defines it, and overwrites the others.
    mentions = [
        (sum(map(bool, (entity.definition, entity.own))), entity.iri in annotated, entity)
        for module in modules
        for annotated in [{annotation.subject for annotation in module.annotations}]
        for entity in module.entities
        if entity.iri not in deprecated
    ]
    mentions.sort(key=lambda mention: (mention[1], mention[0]))
    entities = {(e.kind, e.iri): structs.replace(e, own=is_annotated) for _, is_annotated, e in mentions}
    return Ontology(
        tuple(entities[key] for key in sorted(entities)),
        tuple(dict.fromkeys(axiom for module in modules for axiom in module.axioms)),
        tuple(annotation for module in modules for annotation in module.annotations),
        deprecated,
        {iri: label for module in modules for iri, label in module.properties.items()},
    )
