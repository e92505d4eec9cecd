"""Parse the patched documents again, and compare them with the originals."""

from collections.abc import Collection, Iterable

from ontosub.formats.parsers import ReadError, Upload
from ontosub.formats.parsers.document import Document
from ontosub.formats.parsers.module import Module
from ontosub.formats.writers.errors import ExportError
from ontosub.ontology import AddAxiom, AxiomChange, Construct, RemoveAxiom
from ontosub.progress import Progress

_ERROR_MESSAGE = "Nothing was exported, because {}. Use the ROBOT template or KGCL for this file."


class RoundTripCheck:
    """The imports closure of `upload`, parsed with `patched_documents` substituted for the originals."""

    def __init__(self, upload: Upload, patched_documents: Iterable[Document], progress: Progress) -> None:
        try:
            patched_upload = upload.replace_documents(patched_documents)
            closure = patched_upload.parse(lambda _, fraction: progress("Checking the export", fraction))
        except ReadError as error:
            raise ExportError(_ERROR_MESSAGE.format(f"the patched file could not be parsed ({error})")) from error
        self._original_modules = dict(zip(upload.documents, upload.modules, strict=True))
        self._patched_modules = {d.name: module for d, module in zip(closure.documents, closure.modules, strict=True)}
        self._axioms = {name: set(module.axioms) for name, module in self._patched_modules.items()}

    def find_asserting_documents(self, axiom: Construct) -> list[str]:
        """Return the names of the patched closure's documents that assert `axiom`."""
        return [name for name, axioms in self._axioms.items() if axiom in axioms]

    def verify_document(self, document: Document, changes: Collection[AxiomChange]) -> None:
        """Raise `ExportError` if the patched `document` differs from the original by anything but `changes`."""
        original, name = self._original_modules[document], document.name
        expected = set(original.axioms).union(change.axiom for change in changes if isinstance(change, AddAxiom))
        # A removed axiom may still be asserted in a form that cannot be deleted. The caller reports that.
        differences = (expected ^ self._axioms.get(name, set())).difference(
            change.axiom for change in changes if isinstance(change, RemoveAxiom) and change.replacement != change.axiom
        )
        if differences or not _has_same_metadata(original, self._patched_modules[name]):
            raise ExportError(_ERROR_MESSAGE.format(f"{name} did not parse as the original plus exactly these changes"))


def _has_same_metadata(original: Module, patched: Module) -> bool:
    if (original.iri, original.version_iri, original.imports) != (patched.iri, patched.version_iri, patched.imports):
        return False
    return original.annotations == patched.annotations or set(original.annotations) == set(patched.annotations)
