"""Serialize a parsed ontology, so that opening a project parses nothing."""

import zlib
from collections import defaultdict
from itertools import count
from pathlib import Path

import msgspec
from msgspec import Struct, structs

from ontosub.atomic import open_atomic
from ontosub.errors import OntoSubError
from ontosub.ontology.entities import Annotation
from ontosub.ontology.model import Ontology

_SIGNATURE = b"OntoSub ontology 1\n"


class StorageError(OntoSubError):
    """A saved ontology cannot be written or read."""


class _StoredOntology(Struct, array_like=True):
    """Annotations are most of an ontology and repeat their strings, so they are columns of indexes into `strings`."""

    without_annotations: Ontology
    strings: list[str]
    columns: tuple[list[int], list[int], list[int], list[int]]
    is_iri: list[bool]


def save(ontology: Ontology, path: Path | str) -> None:
    """Write `ontology` to `path` atomically."""
    annotations = ontology.annotations
    string_ids: defaultdict[str, int] = defaultdict(count().__next__)
    columns = (
        [string_ids[annotation.subject] for annotation in annotations],
        [string_ids[annotation.property] for annotation in annotations],
        [string_ids[annotation.value] for annotation in annotations],
        [string_ids[annotation.language] for annotation in annotations],
    )
    without_annotations = structs.replace(ontology, annotations=())
    is_iri = [annotation.is_iri for annotation in annotations]
    body = msgspec.msgpack.encode(_StoredOntology(without_annotations, list(string_ids), columns, is_iri))
    try:
        with open_atomic(Path(path)) as file:
            file.writelines([_build_header(body), body])
    except OSError as error:
        raise StorageError(f"{path} cannot be written: {error.strerror}") from error


def load(path: Path | str) -> Ontology:
    """Read the file that `save` wrote at `path`. A CRC-32 detects corruption that would still decode."""
    corruption_error = StorageError(f"{path} is corrupt, or from another version of OntoSub. Read the ontology again.")
    try:
        data = Path(path).read_bytes()
        body = memoryview(data)[len(_build_header(b"")) :]
        if not data.startswith(_build_header(body)):
            raise corruption_error
        record = msgspec.msgpack.decode(body, type=_StoredOntology)
        subjects, properties, values, languages = (map(record.strings.__getitem__, ids) for ids in record.columns)
        annotations = tuple(map(Annotation, subjects, properties, values, languages, record.is_iri, strict=False))
    except OSError as error:
        raise StorageError(f"{path} cannot be read: {error.strerror}") from error
    except (ValueError, IndexError, RecursionError) as error:
        raise corruption_error from error
    return structs.replace(record.without_annotations, annotations=annotations)


def _build_header(body: bytes | memoryview) -> bytes:
    return _SIGNATURE + zlib.crc32(body).to_bytes(4)
