"""Select the main document of an upload, and resolve each import IRI to a document."""

import posixpath
from collections.abc import Iterator
from functools import cached_property
from typing import Protocol

from ontosub.formats.parsers.closure import CachingParser, ImportsClosure, resolve_imports
from ontosub.formats.parsers.document import Document
from ontosub.formats.parsers.errors import ReadError
from ontosub.formats.parsers.files.archives import normalize_path
from ontosub.formats.parsers.files.catalog import CATALOG_FILE_NAME, EXTENSIONS, Catalog, iter_conventional_paths
from ontosub.progress import Progress


class DocumentLookup(Protocol):
    """Returns the document at `path`. `is_in_catalog` says that a catalog entry gave the path."""

    def __call__(self, path: str, /, *, is_in_catalog: bool = False) -> Document | None: ...


class ImportResolver:
    """Resolves imports among `documents`, and among those that `get_document` finds by path."""

    def __init__(self, documents: list[Document], get_document: DocumentLookup, progress: Progress) -> None:
        self.documents, self.get_document, self.parse = documents, get_document, CachingParser(progress)
        self.warnings: list[str] = []
        self.by_file_name = {_get_file_name(document.name): document for document in documents}

    def resolve_closure(self, main: str = "") -> ImportsClosure:
        """Parse the document named `main`, or by default the root of the import graph, with its imports."""
        document = self.get_document(normalize_path(main)) if main else self._select_main_document()
        if document is None:
            raise ReadError("it is not among the files", file=main)
        closure = resolve_imports(document, self.parse, self.locate_import)
        if not main and (unused := [d.name for d in self.ontologies if d not in closure.documents]):
            unused_names = ", ".join(unused[:5]) + (f" and {len(unused) - 5:,} more" if len(unused) > 5 else "")
            self.warnings.append(
                f"{document.name} was read as the ontology. It does not import, and so left out: {unused_names}."
            )
        return closure._replace(warnings=(*closure.warnings, *self.warnings))

    def _select_main_document(self) -> Document:
        if not self.ontologies:
            archive_name = self.documents[0].archive if self.documents else ""
            raise ReadError("there is no ontology among the files", file=archive_name)
        imports = {d: {self.locate_import(iri, d) for iri in self.parse(d).imports} - {d} for d in self.ontologies}
        imported_documents = set().union(*imports.values())

        def get_priority(candidate: Document) -> tuple[object, ...]:
            name, is_root = candidate.name, candidate not in imported_documents
            return is_root, "-edit." in name, len(imports[candidate]), -name.count("/"), len(candidate.data), name

        return max(self.ontologies, key=get_priority)

    @cached_property
    def ontologies(self) -> list[Document]:
        """The documents that are ontologies. A malformed one raises `ReadError`, since it may be the main one."""
        parsed_documents = []
        for document in self.documents:
            extension = posixpath.splitext(document.name.lower().removesuffix(".gz"))[1]
            try:
                self.parse(document)
            except ReadError:
                if len(self.documents) == 1 or (extension in EXTENSIONS and extension not in (".json", ".xml")):
                    raise
            else:
                parsed_documents.append(document)
        return parsed_documents

    @cached_property
    def documents_by_iri(self) -> dict[str, Document]:
        """The ontology documents by ontology IRI and by version IRI."""
        return {name: document for document in self.ontologies for name in self.parse(document).import_iris}

    @cached_property
    def catalogs(self) -> list[Catalog]:
        """The catalogs, the outermost first, and then those that they chain to. A malformed one gives a warning."""
        paths = {normalize_path(d.name) for d in self.documents if _get_file_name(d.name) == CATALOG_FILE_NAME}
        documents = [self.get_document(path) for path in sorted({CATALOG_FILE_NAME, *paths}, key=_get_depth_sort_key)]
        catalogs = []
        for document in filter(None, documents):
            try:
                catalogs.append(Catalog(document))
            except ReadError as error:
                error.file = document.name
                self.warnings.append(f"The catalog was ignored. {error}")
                continue
            for path in catalogs[-1].next_catalogs:
                next_catalog = self.get_document(path, is_in_catalog=True) or self.by_file_name.get(
                    _get_file_name(path)
                )
                if next_catalog not in documents:
                    documents.append(next_catalog)
        return catalogs

    def locate_import(self, iri: str, importer: Document) -> Document | None:
        """Return the document for the import `iri` in `importer`, or None."""
        return next((d for d in self._iter_candidates(iri, importer) if d and d is not importer), None)

    def _iter_candidates(self, iri: str, importer: Document) -> Iterator[Document | None]:
        catalog_paths = [path for catalog in self.catalogs for path in catalog.iter_paths(iri)]
        yield from (self.get_document(path, is_in_catalog=True) for path in catalog_paths)
        yield self.documents_by_iri.get(iri.rstrip("#/"))
        # A browser uploads files without their directories.
        yield from (self.by_file_name.get(_get_file_name(path)) for path in (*catalog_paths, iri))
        # A catalog from another machine has absolute paths, whose file names may still be right.
        for path in (path for name in (iri, *catalog_paths) for path in iter_conventional_paths(name, importer.name)):
            candidate = self.get_document(path)
            if candidate and (_get_file_name(path) == _get_file_name(iri) or self._has_ontology_iri(candidate, iri)):
                yield candidate

    def _has_ontology_iri(self, document: Document, iri: str) -> bool:
        try:
            return iri.rstrip("#/") in self.parse(document).import_iris
        except ReadError:
            return False


def _get_file_name(path: str) -> str:
    return posixpath.basename(normalize_path(path)).removesuffix(".gz")


def _get_depth_sort_key(path: str) -> tuple[int, str]:
    return path.count("/"), path
