"""The patched documents, as files, as a download and as a unified diff."""

import posixpath
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ontosub.formats.parsers.document import Document
from ontosub.formats.writers.diff import format_unified_diff
from ontosub.formats.writers.escaping import collapse_lines
from ontosub.formats.writers.packing import create_zip, pack_document
from ontosub.formats.writers.text_edit_buffer import TextEdit
from ontosub.ontology import AddAxiom, AxiomChange, RemoveAxiom


class WriteFailure(NamedTuple):
    """A change that the patched documents do not contain."""

    change: AxiomChange
    cause: str
    """A clause without final punctuation, for use in a message."""


def collect_failures(changes: Sequence[AxiomChange], causes: Mapping[AxiomChange, str]) -> list[WriteFailure]:
    """Return `causes` as sorted failures, with the removals in `changes` whose replacement is a failed addition."""
    failed_axioms = {change.axiom for change in causes if isinstance(change, AddAxiom)}
    dependents = [
        change for change in changes if isinstance(change, RemoveAxiom) and change.replacement in failed_axioms
    ]
    all_causes = dict[AxiomChange, str].fromkeys(dependents, "its replacement could not be written") | dict(causes)
    return sorted((WriteFailure(change, cause) for change, cause in all_causes.items()), key=repr)


@dataclass(frozen=True, repr=False)
class Revision:
    """One document before and after `edits`."""

    before: Document
    after: Document
    edits: list[TextEdit]

    @cached_property
    def diff(self) -> str:
        """The unified diff of the uncompressed document."""
        # Git treats a byte order mark as part of the first line.
        bom = "\ufeff" if self.before.bom else ""
        edits = [TextEdit(start + len(bom), end + len(bom), text) for start, end, text in self.edits]
        name = self.before.name.removesuffix(".gz") if self.before.gzipped else self.before.name
        return format_unified_diff(collapse_lines(name), bom + self.before.text, bom + self.after.text, edits)


@dataclass(frozen=True, repr=False)
class PatchResult:
    """The result of `write_changes`."""

    main: Document
    """The main document before the changes."""
    revisions: list[Revision]
    notes: list[str]
    """Messages for the curator: annotations that moved or were deleted, and subjects that are imported terms."""
    failures: list[WriteFailure]

    @property
    def files(self) -> dict[str, bytes]:
        """The content of each changed file by name, compressed if the original was."""
        return {revision.after.name: pack_document(revision.after) for revision in self.revisions}

    @property
    def documents(self) -> list[Document]:
        """The changed documents, or the unchanged main document if there are none."""
        return [revision.after for revision in self.revisions] or [self.main]

    @cached_property
    def download(self) -> tuple[str, bytes]:
        """A file name and content: the changed file, or a zip if several changed or the upload was a zip."""
        first, *others = self.documents
        if not others and not first.archive:
            return posixpath.basename(first.name), pack_document(first)
        stem = posixpath.basename(first.archive or self.main.name).partition(".")[0]
        return f"{stem}-changed.zip", create_zip(self.documents)

    @property
    def diff(self) -> str:
        """A unified diff of the uncompressed files."""
        return "".join(revision.diff for revision in self.revisions)

    @property
    def diff_bytes(self) -> bytes:
        """`diff` encoded for ``git apply``: in each file's encoding, unless that is UTF-16 or UTF-32."""
        parts: list[bytes] = []
        for revision in self.revisions:
            encoding = revision.before.encoding
            *header_lines, hunks = revision.diff.split("\n", 2)
            hunk_encoding = encoding if len("+".encode(encoding)) == 1 else "utf-8"
            parts += "\n".join([*header_lines, ""]).encode(), hunks.encode(hunk_encoding)
        return b"".join(parts)
