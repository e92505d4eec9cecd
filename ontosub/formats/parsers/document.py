"""One decompressed file, with the encoding and byte order mark that reproduce its bytes."""

import logging
import re
from dataclasses import dataclass, replace
from functools import cached_property

from ontosub.formats.parsers.format_detection import Format, detect_format

DEFAULT_BASE = "http://ontosub.invalid/ontology"
"""The base IRI of a file that declares none. It is constant, so a renamed copy has the same IRIs."""

_ENCODING_DECLARATION = re.compile(
    rb"""\s*<\?xml[^>]{0,100}encoding\s*=\s*["'](?!utf|ucs|unicode)([\w-]+)""", re.IGNORECASE
)

# UnicodeDammit logs a warning about replaced characters for an empty file.
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())


@dataclass(frozen=True, eq=False, repr=False)
class Document:
    """A file of an upload."""

    name: str
    """Its path in the upload, or inside its zip."""
    data: bytes
    """The decompressed bytes."""
    gzipped: bool = False
    archive: str = ""
    """The name of the zip that holds it."""

    @cached_property
    def _decoding(self) -> tuple[str, bytes]:
        from bs4.dammit import UnicodeDammit

        declaration = _ENCODING_DECLARATION.match(self.data)
        encodings = ["ascii", "utf-8", declaration[1].decode()] if declaration else ["utf-8"]
        decoding = UnicodeDammit(self.data, user_encodings=[*encodings, "cp1252", "latin-1"])
        return decoding.original_encoding or "utf-8", self.data[: len(self.data) - len(decoding.markup)]

    @property
    def encoding(self) -> str:
        """The name of a Python codec."""
        return self._decoding[0]

    @property
    def bom(self) -> bytes:
        """The byte order mark, if there is one."""
        return self._decoding[1]

    @property
    def has_fallback_encoding(self) -> bool:
        """Whether the file is not Unicode and declares no encoding, so that it is decoded as Windows-1252."""
        return self.encoding in ("cp1252", "latin-1") and not _ENCODING_DECLARATION.match(self.data)

    @property
    def text(self) -> str:
        """The decoded text, without the byte order mark and with its original newlines. It is not cached."""
        return self.data[len(self.bom) :].decode(self.encoding)

    @property
    def utf8(self) -> bytes:
        """The text for parsers that take bytes, without a copy where the file is UTF-8 already."""
        return self.data[len(self.bom) :] if self.encoding in ("utf-8", "ascii") else self.text.encode()

    @cached_property
    def format(self) -> Format:
        """The format, detected from the content. Raises `ReadError` if the file is not an ontology."""
        return detect_format(self.utf8)

    def with_text(self, text: str) -> Document:
        """Return a copy whose content is `text`, in the same encoding."""
        return replace(self, data=self.bom + text.encode(self.encoding))
