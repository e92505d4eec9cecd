"""Candidate paths for an import, from Protégé's ``catalog-v001.xml`` and by naming convention."""

import posixpath
from collections.abc import Iterator
from urllib.parse import unquote

from ontosub.formats.parsers.document import Document
from ontosub.formats.parsers.files.archives import normalize_path
from ontosub.formats.parsers.iris import has_scheme

CATALOG_FILE_NAME = "catalog-v001.xml"
EXTENSIONS = (".owl", ".rdf", ".ttl", ".obo", ".ofn", ".omn", ".owx", ".nt", ".jsonld", ".json", ".xml", ".rdfs", ".n3")


_ENTRY_ATTRIBUTES = {
    "uri": ("name", "uri"),
    "system": ("systemId", "uri"),
    "rewriteURI": ("uriStartString", "rewritePrefix"),
    "rewriteSystem": ("systemIdStartString", "rewritePrefix"),
    "uriSuffix": ("uriSuffix", "uri"),
    "systemSuffix": ("systemIdSuffix", "uri"),
    "delegateURI": ("uriStartString", "catalog"),
    "delegateSystem": ("systemIdStartString", "catalog"),
    "nextCatalog": ("catalog", "catalog"),
}
"""The attributes that hold the key and the target of each entry type."""


class Catalog:
    """An OASIS XML catalog. Its targets are paths relative to the root of the upload."""

    def __init__(self, document: Document) -> None:
        from ontosub.formats.parsers.xml_stream import BASE, iter_xml_batches

        *_, (root, _) = iter_xml_batches(document.utf8)
        self.exact_paths: dict[str, str] = {}
        self.rewrites: dict[str, str] = {}
        self.suffixes: dict[str, str] = {}
        self.next_catalogs: list[str] = []
        for entry in root.iter(*("{*}" + tag for tag in _ENTRY_ATTRIBUTES)):
            tag = entry.tag.rpartition("}")[2]
            key_attribute, target_attribute = _ENTRY_ATTRIBUTES[tag]
            bases = [element.get(BASE, "") for element in (entry, *entry.iterancestors())]
            directories = [posixpath.dirname(base) for base in reversed(bases) if not has_scheme(base)]
            target = unquote(entry.get(target_attribute, "")).removeprefix("file:")
            path = posixpath.join(posixpath.dirname(normalize_path(document.name)), *directories, target)
            if target_attribute == "catalog":
                self.next_catalogs.append(normalize_path(path))
            elif key := entry.get(key_attribute):
                table = self.rewrites if "rewrite" in tag else self.suffixes if "Suffix" in tag else self.exact_paths
                table.setdefault(key, path)

    def iter_paths(self, iri: str) -> Iterator[str]:
        """Yield the paths for the import `iri`: the exact entry, then rewrites, then suffixes, the longest first."""
        if iri in self.exact_paths:
            yield normalize_path(self.exact_paths[iri])
        for prefix in sorted(filter(iri.startswith, self.rewrites), key=len, reverse=True):
            yield normalize_path(self.rewrites[prefix] + iri.removeprefix(prefix))
        for suffix in sorted(filter(iri.endswith, self.suffixes), key=len, reverse=True):
            yield normalize_path(self.suffixes[suffix])


def iter_conventional_paths(iri: str, importer: str) -> Iterator[str]:
    """Yield the conventional paths of the import `iri` beside the file `importer`, the most specific first.

    >>> list(iter_conventional_paths("http://example.org/imports/go.owl", "src/edit.owl"))[:2]
    ['src/imports/go.owl', 'src/imports/go.owl.gz']
    """
    directory = posixpath.dirname(normalize_path(importer))
    *parents, name = unquote(iri).rstrip("#/").split("/")
    stem, extension = posixpath.splitext(name)
    names = [name, *((stem if extension in EXTENSIONS else name) + other_extension for other_extension in EXTENSIONS)]
    for candidate in dict.fromkeys(names):
        for subdirectory in dict.fromkeys((*parents[-1:], "", "imports")):
            for compression_suffix in ("", ".gz"):
                yield normalize_path(posixpath.join(directory, subdirectory, candidate + compression_suffix))
