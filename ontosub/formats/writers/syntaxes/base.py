"""The contract of a syntax writer."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from collections.abc import Set as AbstractSet
from typing import ClassVar

from ontosub.formats.parsers.document import Document
from ontosub.formats.parsers.module import Module
from ontosub.formats.writers.edge_changes import EdgeAddition, EdgeChanges
from ontosub.formats.writers.escaping import collapse_lines
from ontosub.formats.writers.labels import describe_edge, get_label
from ontosub.formats.writers.text_edit_buffer import TextEditBuffer
from ontosub.ontology import AxiomChange, Construct, Edge, Ontology


class SyntaxWriter(ABC):
    """Adds and removes axioms in one document as text edits.

    The parser has already accepted the document, so a writer does not validate syntax. A removed axiom's annotations
    move to its replacement, and comments are preserved. An axiom that cannot be removed alone is left unchanged.

    Args:
        document: The document to edit.
        module: The parsed content of `document`.
        ontology: The whole imports closure, which supplies labels.
        changes: The axioms to add and to remove, in any order.
        declared_iris: The entities that the imports closure declares.

    Attributes:
        buffer: The edits to the text of `document`.
        edges: The is-a axioms among `changes`.
        undeclared_properties: The annotation properties of the provenance that are not in `declared_iris`.
        removed_annotations: The source text of the annotations of each axiom that has been removed.
    """

    comment_pattern: ClassVar[re.Pattern[str] | None] = None
    """See `TextEditBuffer`."""

    def __init__(
        self,
        document: Document,
        module: Module,
        ontology: Ontology,
        changes: Sequence[AxiomChange],
        declared_iris: AbstractSet[str],
    ) -> None:
        self.buffer = TextEditBuffer(document.text, document.encoding, self.comment_pattern)
        self.module, self.ontology, self.edges = module, ontology, EdgeChanges(changes)
        properties = {predicate for addition in self.edges.additions for predicate, _ in addition.provenance}
        self.undeclared_properties = sorted(properties - declared_iris)
        self.removed_annotations: dict[Construct, list[str]] = {}

    @abstractmethod
    def write_edits(self) -> None:
        """Add the edits for all changes and declarations to `buffer`. Called once."""

    def iter_notes(self) -> Iterator[str]:
        """Yield a message for each removed axiom whose annotations were moved or deleted."""
        for edge, replacement in self.edges.removals.items():
            if edge != replacement and (annotations := self.removed_annotations.get(edge.to_axiom())):
                description, texts = describe_edge(self.ontology, edge), collapse_lines(", ".join(annotations))
                if replacement:
                    yield (
                        f"Moved the annotations of {description} to the edge that replaces it. "
                        f"Check that they still hold: {texts}"
                    )
                else:
                    yield f"Removed {description} with its annotations, as the file asserts no replacement: {texts}"

    def record_removal(self, edge: Edge, annotations: Iterable[str] = ()) -> None:
        """Record that an assertion of `edge`, with the serialized `annotations`, has been deleted."""
        self.removed_annotations.setdefault(edge.to_axiom(), []).extend(annotations)

    def merge_annotations(self, addition: EdgeAddition, provenance: Iterable[str]) -> list[str]:
        """Return the annotations that `addition` inherits, then its serialized `provenance`, without duplicates."""
        inherited = (text for e in addition.replaced_edges for text in self.removed_annotations.get(e.to_axiom(), ()))
        return list(dict.fromkeys([*inherited, *provenance]))

    def get_comment_label(self, iri: str) -> str:
        """Return the label of `iri` for a comment, or "" if it has none that the document's encoding can represent."""
        return label if self.buffer.can_encode(label := get_label(self.ontology, iri)) else ""
