"""Deterministic gzip and zip output."""

import gzip
import io
import zipfile
from collections.abc import Iterable

from ontosub.formats.parsers.document import Document


def compress_gzip(data: bytes) -> bytes:
    """Compress `data` without a timestamp, so that equal input gives equal output."""
    return gzip.compress(data, compresslevel=6, mtime=0)


def pack_document(document: Document) -> bytes:
    """Return the bytes of `document`, compressed if it was uploaded as gzip."""
    return compress_gzip(document.data) if document.gzipped else document.data


def create_zip(documents: Iterable[Document]) -> bytes:
    """Return a zip archive of `documents` with constant timestamps, so that equal input gives equal output."""
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for document in documents:
            archive.writestr(zipfile.ZipInfo(document.name), pack_document(document), zipfile.ZIP_DEFLATED)
    return stream.getvalue()
