"""The input files of one ontology: its main document, its imports and their catalogs."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from ontosub.formats.parsers.closure import ImportsClosure
from ontosub.formats.parsers.document import Document
from ontosub.formats.parsers.errors import ReadError
from ontosub.formats.parsers.files.archives import check_size, escapes_directory, normalize_path, unpack_files
from ontosub.formats.parsers.files.catalog import EXTENSIONS
from ontosub.formats.parsers.files.imports import ImportResolver
from ontosub.formats.parsers.module import Module
from ontosub.progress import Progress, ignore_progress


class Upload:
    """The files of one ontology. They are decompressed eagerly and parsed lazily."""

    def __init__(
        self, files: Mapping[str, bytes], documents: Iterable[Document], main: str = "", directory: Path | None = None
    ) -> None:
        self._files = dict(files)
        self._documents_by_path = {normalize_path(document.name): document for document in documents}
        self._main_name, self._directory = main, directory
        self._closure: ImportsClosure | None = None

    @classmethod
    def from_files(cls, files: Mapping[str, bytes], main: str = "") -> Upload:
        """Wrap `files`, a mapping from name to content, with no disk access. `main` defaults to the root importer."""
        return cls(files, unpack_files(files), main)

    @classmethod
    def from_path(cls, path: Path | str) -> Upload:
        """Read the file at `path`. Imports are resolved through the catalog beside it, and in its directory."""
        path = Path(path).expanduser()
        files = {path.name: _read_file(path)}
        documents = unpack_files(files)
        if documents and not documents[0].archive:
            return cls(files, documents, path.name, path.parent)
        return cls(files, documents)

    @property
    def files(self) -> dict[str, bytes]:
        """The original bytes by name. For an upload from a path, this includes its catalogs and resolved imports."""
        if self._directory:
            self.parse()
        return self._files

    @property
    def documents(self) -> tuple[Document, ...]:
        """The main document, then the imports that were found."""
        return self.parse().documents

    @property
    def modules(self) -> tuple[Module, ...]:
        """The parsed content of each of `documents`."""
        return self.parse().modules

    @property
    def main(self) -> Document:
        """The document that holds the ontology itself."""
        return self.documents[0]

    def replace_documents(self, documents: Iterable[Document]) -> Upload:
        """Return an upload in which `documents` replace those with the same names."""
        main = self.main.name
        return Upload(self._files, [*self._documents_by_path.values(), *documents], main)

    def parse(self, progress: Progress = ignore_progress) -> ImportsClosure:
        """Parse the main document and its imports, once."""
        if self._closure is None:
            resolver = ImportResolver(list(self._documents_by_path.values()), self._get_document, progress)
            self._closure = resolver.resolve_closure(self._main_name)
        return self._closure

    def get_export_path(self, document: Document) -> str:
        """Return the path of `document` relative to the common directory of all documents, so without ``..``."""
        parent_depth = max(d.name.split("/").count("..") for d in self.documents)
        if not self._directory or not parent_depth:
            return document.name
        parent_names = self._directory.resolve().parts[1:][-parent_depth:]
        return normalize_path("/".join([*parent_names, document.name])).replace("../", "")

    def _get_document(self, path: str, *, is_in_catalog: bool = False) -> Document | None:
        """Return the document at `path`, or None. Only an upload from `from_path` reads the disk."""
        is_loaded = path in self._documents_by_path
        if not is_loaded and self._directory and _is_readable(self._directory, path, is_in_catalog):
            self._files[path] = _read_file(self._directory / path)
            self._documents_by_path.update((normalize_path(d.name), d) for d in unpack_files({path: self._files[path]}))
        return self._documents_by_path.get(path)


def _is_readable(directory: Path, path: str, is_in_catalog: bool) -> bool:
    """Return whether `path` is a file under `directory`, or an ontology file at a relative path in a catalog."""
    is_trusted = is_in_catalog and path.lower().removesuffix(".gz").endswith(EXTENSIONS)
    if escapes_directory(path) and not (is_trusted and path.startswith("../")):
        return False
    # Unlike Path.is_file, this returns False for an invalid file name.
    exists = os.path.isfile(directory / path)  # noqa: PTH113
    return exists and (is_trusted or (directory / path).resolve().is_relative_to(directory.resolve()))


def _read_file(path: Path) -> bytes:
    try:
        check_size(path.stat().st_size, path.name)
        return path.read_bytes()
    except OSError as error:
        raise ReadError(f"it cannot be opened ({error.strerror})", file=str(path)) from error
