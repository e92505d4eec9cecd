"""Parse an ontology: decompress, decode, parse each document, resolve imports, and build one model."""

import gc
import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ontosub.formats.parsers.errors import ReadError
from ontosub.formats.parsers.model_builder import build_ontology
from ontosub.formats.parsers.upload import Upload
from ontosub.ontology import Ontology
from ontosub.progress import Progress, ignore_progress

__all__ = ["ReadError", "Upload", "from_owlready", "read"]


def read(
    source: Upload | Path | str,
    *,
    language: str = "en",
    own: Sequence[str] | None = None,
    progress: Progress = ignore_progress,
) -> Ontology:
    """Read the ontology `source` and its imports, in any format, without network access.

    `language` is the preferred language tag of labels. `own` lists the prefixes of the ontology's own IRIs, and
    overrides their inference. Input that cannot be parsed completely raises `ReadError`.

    >>> obo = b"[Term]\\nid: EX:2\\nname: saw\\nis_a: EX:1\\n"
    >>> [entity.label for entity in read(Upload.from_files({"tools.obo": obo})).entities]
    ['EX 1', 'saw']
    """
    upload = source if isinstance(source, Upload) else Upload.from_path(source)
    with _pause_garbage_collector():
        closure = upload.parse(lambda stage, fraction: progress(stage, 0.8 * fraction))
        progress("Reading", 0.8)
        ontology = build_ontology(closure, language, own)
    progress("Reading", 1.0)
    return ontology


@contextmanager
def _pause_garbage_collector() -> Iterator[None]:
    """Disable garbage collection, since parsing allocates millions of objects and hardly any reference cycles."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def from_owlready(owlready_ontology: Any, *, language: str = "en", own: Sequence[str] | None = None) -> Ontology:
    """Convert `owlready_ontology`, with its unsaved edits and loaded imports. See `read` for the options."""
    files: dict[str, bytes] = {}
    stack = [owlready_ontology]
    while stack:
        ontology = stack.pop()
        if ontology.base_iri not in files:
            triples = io.BytesIO()
            ontology.save(triples, format="ntriples")
            files[ontology.base_iri] = triples.getvalue()
            stack.extend(ontology.imported_ontologies)
    return read(Upload.from_files(files, main=owlready_ontology.base_iri), language=language, own=own)
