"""Compute the imports closure of a document."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from ontosub.formats.parsers.anonymous_individuals import relabel_anonymous_individuals
from ontosub.formats.parsers.document import Document
from ontosub.formats.parsers.errors import ReadError
from ontosub.formats.parsers.module import Module, merge_declarations
from ontosub.formats.parsers.registry import get_parser
from ontosub.progress import Progress


class ImportsClosure(NamedTuple):
    """The main document and its transitive imports. `modules` is parallel to `documents`."""

    documents: tuple[Document, ...]
    modules: tuple[Module, ...]
    missing_imports: tuple[str, ...]
    warnings: tuple[str, ...]


class CachingParser:
    """Parses each document at most once."""

    def __init__(self, progress: Progress) -> None:
        self.progress = progress
        self.modules: dict[Document, Module] = {}

    def __call__(self, document: Document) -> Module:
        if document not in self.modules:
            with _set_error_file(document):
                self.modules[document] = get_parser(document.format)(document, self.progress)
        return self.modules[document]


def resolve_imports(
    main: Document, parse: CachingParser, locate: Callable[[str, Document], Document | None]
) -> ImportsClosure:
    """Parse `main` and its transitive imports. An import for which `locate` returns None gives a warning."""
    documents, missing_imports = [main], []
    for document in documents:
        for iri in parse(document).imports:
            if not any(iri.rstrip("#/") in parse(visited).import_iris for visited in documents):
                imported_document = locate(iri, document)
                if imported_document is None:
                    missing_imports.append(iri)
                elif imported_document not in documents:
                    documents.append(imported_document)
    modules = tuple(map(parse, documents))
    declarations = merge_declarations(modules)
    warnings = []
    for index, (document, module) in enumerate(zip(documents, modules, strict=True)):
        if module.parse_axioms:
            with _set_error_file(document):
                module.parse_axioms(declarations)
            module.parse_axioms = None
        if module.anonymous_individuals:
            relabel_anonymous_individuals(module, index)
        module.warnings += [f"Left out: {kind} ({count:,})." for kind, count in (+module.dropped_axioms).items()]
        if document.has_fallback_encoding:
            module.warnings.append(
                "It is not UTF-8, and was read as Windows-1252. If names look wrong, save it as UTF-8."
            )
        warnings += [f"{document.name}: {warning}" for warning in module.warnings]
    missing = sorted({iri for iri in missing_imports if not any(iri.rstrip("#/") in m.import_iris for m in modules)})
    warnings += [
        f"The import {iri} is not among the files, and nothing is fetched. It was left out." for iri in missing
    ]
    return ImportsClosure(tuple(documents), modules, tuple(missing), tuple(warnings))


@contextmanager
def _set_error_file(document: Document) -> Iterator[None]:
    try:
        yield
    except ReadError as error:
        error.file = error.file or document.name
        raise
