"""Checks on output paths, and the atomic write of a command's output files."""

import os
import re
import tempfile
from collections.abc import Collection, Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path

from ontosub.atomic import open_atomic
from ontosub.formats import ReadError, Upload
from ontosub.formats.parsers.files.archives import unpack_files
from ontosub.formats.parsers.format_detection import FORMAT_NAMES, Format
from ontosub.formats.sheets import SHEET_FORMATS, SheetError, contains_review
from ontosub.formats.writers import ExportError, PatchResult
from ontosub.formats.writers.packing import compress_gzip, create_zip, pack_document

_SYNTAXES_BY_SUFFIX: dict[str, Collection[Format]] = {
    ".owl": FORMAT_NAMES.keys() - {"obo", "obographs"},
    ".rdf": {"rdfxml"},
    ".xml": {"rdfxml", "owlxml"},
    ".owx": {"owlxml"},
    ".ttl": {"turtle", "ntriples"},
    ".n3": {"turtle", "ntriples"},
    ".nt": {"ntriples"},
    ".jsonld": {"jsonld"},
    ".json": {"jsonld", "obographs"},
    ".ofn": {"functional"},
    ".omn": {"manchester"},
    ".obo": {"obo"},
}
# The starts of a Markdown summary and of a ROBOT template. Both parse as sheets, and are regenerated in place.
_GENERATED_TABLE_START = re.compile(rb"## Missing is-a edges\n\nOntoSub has |(?![^\n]*verdict)[^\n]*\nID\t")
_UNSUPPORTED_SUFFIXES = {".xls", ".ods", ".gz", ".zip"}


def list_source_paths(path: Path, upload: Upload) -> list[Path]:
    """Return `path`, and the paths of the catalog and the imports that `upload` read beside it."""
    return [path.expanduser().parent / name for name in upload.files]


def check_output_path(path: Path, input_paths: Iterable[Path], *, create_parents: bool = False) -> None:
    """Raise an `ExportError` unless an output other than an ontology can be written to `path` without loss.

    Args:
        path: The output file.
        input_paths: The files that the command reads. None may be `path`, under any name or link.
        create_parents: Whether missing parent directories will be created.
    """
    _check_writable(path, input_paths, create_parents)
    if path.is_file() and _contains_ontology(path):
        raise ExportError(f"Writing {path} would overwrite an ontology. Choose another name.")
    if path.suffix.lower() in _SYNTAXES_BY_SUFFIX.keys() | _UNSUPPORTED_SUFFIXES:
        raise ExportError(f"Cannot write {path}: this output is not a {path.suffix} file. Choose another extension.")


def check_ontology_output_path(path: Path, input_paths: Iterable[Path], upload: Upload) -> None:
    """Like `check_output_path`, for the patched `upload`. `path` may be a directory, but not name another syntax."""
    if path.is_dir():
        _check_directory_writable(path, path)
        return
    _check_writable(path, input_paths, create_parents=True)
    suffix, main = _get_inner_suffix(path.name), upload.main
    is_mismatch = main.format not in _SYNTAXES_BY_SUFFIX.get(suffix, FORMAT_NAMES) or suffix in _UNSUPPORTED_SUFFIXES
    if is_mismatch and suffix not in (_get_inner_suffix(main.name), ".zip"):
        raise ExportError(
            f"Cannot write {path}: {main.name} is {FORMAT_NAMES[main.format]}, and OntoSub does not convert it to "
            f"{suffix}. Keep the extension of the input."
        )


def pack_patched_files(result: PatchResult, path: Path, input_paths: Collection[Path]) -> dict[Path, bytes]:
    """Return the content of each file to write for `path`: a directory, a ``.zip``, a ``.gz`` or a plain file."""
    if path.is_dir():
        files = {path / document.name: pack_document(document) for document in result.documents}
        for file_path in files:
            _check_writable(file_path, input_paths, create_parents=True)
        return files
    if path.suffix.lower() == ".zip":
        return {path: create_zip(result.documents)}
    if (names := [document.name for document in result.documents]) != [result.main.name]:
        raise ExportError(
            f"These edges belong in {' and '.join(names)}. "
            "To get every file that changes, write to a .zip or to an existing directory."
        )
    data = result.documents[0].data
    return {path: compress_gzip(data) if path.suffix.lower() == ".gz" else data}


def write_files(files: Mapping[Path, bytes], source_paths: Collection[Path]) -> None:
    """Write `files`, no more readable than `source_paths`. No file is replaced until all have been written."""
    try:
        with ExitStack() as stack:
            for path, data in files.items():
                path.parent.mkdir(parents=True, exist_ok=True)
                file = stack.enter_context(open_atomic(path, source_paths))
                file.write(data)
                file.flush()
    except OSError as error:
        raise ExportError(f"Cannot write {path}: {error.strerror}.") from error


def _check_writable(path: Path, input_paths: Iterable[Path], create_parents: bool) -> None:
    if path.is_dir():
        raise ExportError(f"Cannot write {path}: it is a directory. Name a file.")
    if path.is_file():
        for input_path in input_paths:
            if input_path.exists() and path.samefile(input_path):
                raise ExportError(f"Writing {path} would overwrite the input {input_path}. Choose another name.")
        if not os.access(path, os.W_OK):
            raise ExportError(f"Cannot write {path}: it is read-only.")
        if _may_contain_verdicts(path):
            raise ExportError(f"Writing {path} would overwrite a sheet that may hold verdicts. Choose another name.")
    elif path.exists():  # A pipe or a device.
        return
    _check_directory_writable(path, next(p for p in path.resolve().parents if p.exists() or not create_parents))


def _check_directory_writable(path: Path, directory: Path) -> None:
    if not directory.is_dir():
        raise ExportError(f"Cannot write {path}: there is no directory {directory}.")
    try:
        tempfile.TemporaryFile(dir=directory).close()
    except OSError as error:
        raise ExportError(f"Cannot write {path}: {error.strerror}.") from error


def _contains_ontology(path: Path) -> bool:
    try:
        return any(document.format for document in unpack_files({path.name: path.read_bytes()}))
    except ReadError:
        return False


def _may_contain_verdicts(path: Path) -> bool:
    data = path.read_bytes()
    if _GENERATED_TABLE_START.match(data) or _contains_ontology(path):
        return False
    try:
        return contains_review(data)
    except SheetError:  # A sheet whose rows cannot be parsed may still contain verdicts.
        return path.suffix.lower() in SHEET_FORMATS and len(data.splitlines()) > 1


def _get_inner_suffix(name: str) -> str:
    return Path(name.lower().removesuffix(".gz")).suffix
