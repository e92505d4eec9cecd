"""The documents of an imports closure that may be edited, and the one that receives each new axiom."""

import re
from collections.abc import Collection
from functools import cached_property

from ontosub.formats.parsers import Upload
from ontosub.formats.parsers.document import Document
from ontosub.formats.parsers.module import Module
from ontosub.ontology import Construct, Edge, Ontology

# The directories and the file name suffixes of the modules that the Ontology Development Kit and similar builds write.
_GENERATED_PATH = re.compile(
    r"(?:^|(?<=/))(?:imports?|patterns|components|mirror|subsets|bridge|templates|generated|external|build|tmp)/"
    r"|[_-](?:imports?|generated|inferred|reasoned)(?:\.[\w.]+)?$",
    re.IGNORECASE,
)
_GENERATED_HEADER = re.compile(r"\bdo not edit\b|\bauto(?:matically |-)?generated\b", re.IGNORECASE)
_PUBLISHER = re.compile(
    r"https?://(?:www\.)?((?:purl\.obolibrary\.org/obo|purl\.org|w3id\.org)/[^/.#]*|[^/:#]*)", re.IGNORECASE
)


class DocumentSelector:
    """Selects among the main document of `upload` and the imported modules that the same curators edit."""

    def __init__(self, upload: Upload, ontology: Ontology) -> None:
        self._ontology, self._main = ontology, upload.main
        (main, main_module), *imports = zip(upload.documents, upload.modules, strict=True)
        self._modules = {main: main_module} | {d: m for d, m in imports if _is_own_module(d, m, main, main_module)}

    def is_imported_term(self, edge: Edge) -> bool:
        """Return whether the subject of `edge` belongs to another ontology."""
        subject_id = self._ontology.get_subject_id(edge)
        return subject_id is not None and not self._ontology.entities[subject_id].own

    def get_editable_documents(self, edge: Edge) -> list[Document]:
        """Return the documents in which `edge` may be added or removed, the main document first."""
        return [self._main] if self.is_imported_term(edge) else list(self._modules)

    def select_document(self, edge: Edge, replaced_axioms: Collection[Construct]) -> Document:
        """Return the editable document that receives `edge`. Ties go to the main document.

        In order of priority, it asserts one of `replaced_axioms`, asserts a parent of the subject, annotates the
        subject, has another axiom about it, or declares it.
        """

        def score_document(document: Document) -> tuple[bool, ...]:
            module, parents = self._modules[document], self._parent_axioms[document].get(edge.subject, set())
            is_declared = any(edge.subject in iris for iris in module.declared.values())
            is_described = edge.subject in module.annotated_iris, edge.subject in module.described_iris
            return not parents.isdisjoint(replaced_axioms), bool(parents), *is_described, is_declared

        documents = self.get_editable_documents(edge)
        return max(documents, key=score_document) if len(documents) > 1 else self._main

    @cached_property
    def _parent_axioms(self) -> dict[Document, dict[str, set[Construct]]]:
        """The is-a axioms of each editable document, by subject."""
        index: dict[Document, dict[str, set[Construct]]] = {document: {} for document in self._modules}
        for document, module in self._modules.items():
            for axiom in module.axioms:
                if edge := Edge.from_axiom(axiom):
                    index[document].setdefault(edge.subject, set()).add(axiom)
        return index


def _is_own_module(document: Document, module: Module, main: Document, main_module: Module) -> bool:
    """Return whether `document` has the same publisher as `main`, and no sign of being the output of a build."""
    publishers = {match[1].lower() for iri in (module.iri, main_module.iri) if (match := _PUBLISHER.match(iri))}
    has_build_path = not _find_path_markers(document, module) <= _find_path_markers(main, main_module)
    return len(publishers) <= 1 and not has_build_path and not _GENERATED_HEADER.search(document.text[:3000])


def _find_path_markers(document: Document, module: Module) -> set[str]:
    return {marker for path in (document.name, module.iri) for marker in _GENERATED_PATH.findall(path)}
