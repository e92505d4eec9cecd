"""Is-a axioms in the syntaxes that serialize each axiom separately: OBO, Functional syntax and OWL/XML."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from ontosub.formats.writers.syntaxes.base import SyntaxWriter
from ontosub.formats.writers.text_edit_buffer import HasSpan
from ontosub.ontology import Edge, Relation

AXIOM_KINDS: dict[Relation, str] = {"subclass": "SubClassOf", "type": "ClassAssertion"}
RELATIONS = {kind: relation for relation, kind in AXIOM_KINDS.items()}


class AssertionIndex:
    """The spans of the is-a axioms in the document of `writer`. All must be registered before the first insertion."""

    def __init__(self, writer: SyntaxWriter) -> None:
        self._writer, self._buffer = writer, writer.buffer
        self._assertions: dict[tuple[Relation, str], list[tuple[str, HasSpan]]] = defaultdict(list)
        self._get_section = cache(self._sort_section)

    def register_assertion(self, edge: Edge, span: HasSpan, annotations: Sequence[HasSpan]) -> None:
        """Index the assertion of `edge` at `span`, and delete it with its `annotations` if `edge` is to be removed."""
        self._assertions[edge.relation, edge.subject].append((edge.parent, span))
        if edge in self._writer.edges.removals:
            texts = [self._buffer.copy_span(annotation) for annotation in annotations]
            self._buffer.delete_span(span, texts)
            self._writer.record_removal(edge, texts)

    def insert_by_subject(self, edge: Edge, text: str) -> bool:
        """Insert `text` among the assertions about the subject of `edge`. Return False if there are none."""
        if entries := sorted(self._assertions.get((edge.relation, edge.subject), ()), key=lambda entry: entry[0]):
            self._buffer.insert_sorted(entries, edge.parent, text)
        return bool(entries)

    def insert_by_relation(self, edge: Edge, text: str) -> bool:
        """Insert `text` among all assertions with the relation of `edge`. Return False if there are none."""
        if entries := self._get_section(edge.relation):
            self._buffer.insert_sorted(entries, (edge.subject, edge.parent), text)
        return bool(entries)

    def _sort_section(self, relation: Relation) -> list[tuple[tuple[str, str], HasSpan]]:
        entries = [
            ((subject, parent), span)
            for (asserted_relation, subject), assertions in self._assertions.items()
            if asserted_relation == relation
            for parent, span in assertions
        ]
        return sorted(entries, key=lambda entry: entry[0])
