"""Decompress gzip and zip input in memory, within size limits."""

import gzip
import io
import posixpath
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import IO

from ontosub.formats.parsers.document import Document
from ontosub.formats.parsers.errors import MAX_BYTES, MAX_COMPRESSION_RATIO, MAX_FILES, ReadError

_GZIP_MAGIC, _ZIP_MAGIC = b"\x1f\x8b", (b"PK\x03\x04", b"PK\x05\x06")
_MIN_SIZE_BUDGET = 64 * 2**20


def unpack_files(files: Mapping[str, bytes]) -> list[Document]:
    """Return a document for each of `files`, or for each member of a zip that is not a hidden file."""
    size = sum(map(len, files.values()))
    check_size(size)
    budget = _SizeBudget(min(MAX_BYTES, max(_MIN_SIZE_BUDGET, size * MAX_COMPRESSION_RATIO)))
    documents = []
    for name, data in files.items():
        with _convert_archive_errors(name):
            is_zip = data.startswith(_ZIP_MAGIC)
            members = _read_zip_members(data, budget) if is_zip else {name: data}
            for member, content in members.items():
                is_gzipped = content.startswith(_GZIP_MAGIC)
                payload = budget.read(gzip.GzipFile(fileobj=io.BytesIO(content))) if is_gzipped else content
                if len(members) == 1 and payload.startswith((_GZIP_MAGIC, *_ZIP_MAGIC)):
                    raise ReadError("this archive holds another archive. Unpack it first.")
                documents.append(Document(member, payload, is_gzipped, name if is_zip else ""))
    return documents


def check_size(size: int, file: str = "") -> None:
    """Raise `ReadError` for `file` if `size` exceeds `MAX_BYTES`."""
    if size > MAX_BYTES:
        raise ReadError(f"the upload is larger than the limit of {MAX_BYTES // 2**30} GB", file=file)


class _SizeBudget:
    """The number of bytes that may still be decompressed. The sizes in archive headers are not trusted."""

    def __init__(self, size: int) -> None:
        self.remaining_bytes = size

    def check_size(self, size: int) -> None:
        if size > self.remaining_bytes:
            raise ReadError(
                f"it unpacks to more than the limit of {MAX_BYTES // 2**30} GB, or to over {MAX_COMPRESSION_RATIO} "
                "times its size. If it is a real ontology within the limit, unpack it first."
            )

    def read(self, stream: IO[bytes] | gzip.GzipFile) -> bytes:
        buffer = io.BytesIO()
        while block := stream.read(2**20):
            self.check_size(len(block))
            self.remaining_bytes -= buffer.write(block)
        return buffer.getvalue()


def _read_zip_members(data: bytes, budget: _SizeBudget) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        names = archive.namelist()
        if len(names) > MAX_FILES:
            raise ReadError(f"the zip holds more than the limit of {MAX_FILES:,} files")
        if "[Content_Types].xml" in names or "META-INF/manifest.xml" in names:
            raise ReadError("this is a spreadsheet or another office document, not an ontology")
        for name in names:
            if escapes_directory(name):
                raise ReadError(f"the zip holds {name!r}, a path that leads outside it")
        entries = [entry for entry in archive.infolist() if not entry.is_dir() and not _is_hidden(entry.filename)]
        if any(entry.flag_bits & 1 for entry in entries):
            raise ReadError("the zip is protected by a password. Unpack it first.")
        # zipfile inflates bzip2 and LZMA without a bound, whatever size is asked for.
        if any(entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for entry in entries):
            raise ReadError("the zip uses a compression method other than deflate. Unpack it first.")
        budget.check_size(sum(entry.file_size for entry in entries))
        return {entry.filename: budget.read(archive.open(entry)) for entry in entries}


def normalize_path(name: str) -> str:
    """Return the path `name` with forward slashes and without redundant segments."""
    return posixpath.normpath(name.replace("\\", "/"))


def escapes_directory(name: str) -> bool:
    """Return whether the path `name` is absolute or resolves outside its base directory.

    >>> escapes_directory("imports/../go.owl"), escapes_directory("a/../../go.owl"), escapes_directory("C:/go.owl")
    (False, True, True)
    """
    path = normalize_path(name)
    return path.split("/")[0] in ("", "..") or path[1:2] == ":"


def _is_hidden(name: str) -> bool:
    return any(part.startswith(".") or part == "__MACOSX" for part in normalize_path(name).split("/"))


@contextmanager
def _convert_archive_errors(name: str) -> Iterator[None]:
    try:
        yield
    except ReadError as error:
        error.file = name
        raise
    except (EOFError, OSError, ValueError, NotImplementedError, OverflowError, zipfile.BadZipFile, zlib.error) as error:
        raise ReadError("the archive is corrupt or cut off. Download it again.", file=name) from error
