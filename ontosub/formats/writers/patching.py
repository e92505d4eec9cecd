"""Apply axiom changes to the user's own files as text edits, and verify the result by parsing it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ontosub.formats.parsers import Upload
from ontosub.formats.parsers.document import Document
from ontosub.formats.parsers.module import Module
from ontosub.formats.writers.document_selection import DocumentSelector
from ontosub.formats.writers.edge_changes import UNSUPPORTED_AXIOM_CAUSE, EdgeChanges
from ontosub.formats.writers.errors import ExportError
from ontosub.formats.writers.escaping import collapse_lines
from ontosub.formats.writers.labels import describe_term
from ontosub.formats.writers.patch_result import PatchResult, Revision, collect_failures
from ontosub.formats.writers.round_trip_check import RoundTripCheck
from ontosub.formats.writers.syntaxes import SYNTAX_WRITERS, SyntaxWriter
from ontosub.ontology import AddAxiom, AxiomChange, Construct, Edge, Ontology, RemoveAxiom
from ontosub.progress import Progress, ignore_progress

_MAX_LISTED_TERMS = 10


def write_changes(
    upload: Upload, ontology: Ontology, changes: Sequence[AxiomChange], progress: Progress = ignore_progress
) -> PatchResult:
    r"""Apply `changes` to the documents of `upload`, which parses as `ontology`, and leave all other bytes unchanged.

    The changes are not validated logically, and their order has no effect. Adding an asserted axiom or removing an
    absent one does nothing. A change that cannot be made is returned in `PatchResult.failures`. `ExportError` is
    raised unless the result parses as the original plus exactly the other changes.

    >>> from ontosub.formats import read
    >>> upload = Upload.from_files({"tools.obo": b"[Term]\nid: EX:1\nname: tool\n\n[Term]\nid: EX:2\nname: saw\n"})
    >>> ontology = read(upload)
    >>> write_changes(upload, ontology, [AddAxiom(ontology.edge(1, 0).to_axiom())]).diff.splitlines()[-1]
    '+is_a: EX:1 ! tool'
    """
    selector, modules = DocumentSelector(upload, ontology), dict(zip(upload.documents, upload.modules, strict=True))
    causes = {change: UNSUPPORTED_AXIOM_CAUSE for change in changes if not Edge.from_axiom(change.axiom)}
    while True:
        progress("Writing", 0.0)
        failed_changes = {failure.change for failure in collect_failures(changes, causes)}
        pending = [change for change in changes if change not in failed_changes]
        assignments = _assign_changes(modules, selector, pending)
        writers = {d: _run_writer(upload, d, modules[d], ontology, assigned) for d, assigned in assignments.items()}
        patched_documents = {d: _encode_document(d, writer) for d, writer in writers.items() if writer.buffer.edits}
        check = RoundTripCheck(upload, patched_documents.values(), progress)
        # RDF reserves some triples for other purposes. One such addition must not block the others.
        missing_additions = [
            c for c in pending if isinstance(c, AddAxiom) and not check.find_asserting_documents(c.axiom)
        ]
        if not missing_additions:
            break
        causes |= dict.fromkeys(missing_additions, "this syntax does not read it back as an is-a edge")
    for document in patched_documents:
        check.verify_document(document, assignments[document])
    for change in pending:
        if isinstance(change, RemoveAxiom) and (names := check.find_asserting_documents(change.axiom)):
            causes[change] = _explain_failed_removal(selector, change, names)
    notes = [note for document in patched_documents for note in writers[document].iter_notes()]
    notes += _iter_imported_term_notes(ontology, selector, assignments.get(upload.main, []), upload.main.name)
    revisions = [
        Revision(_apply_export_path(upload, d), _apply_export_path(upload, after), writers[d].buffer.edits)
        for d, after in patched_documents.items()
    ]
    return PatchResult(_apply_export_path(upload, upload.main), revisions, notes, collect_failures(changes, causes))


def _assign_changes(
    modules: dict[Document, Module], selector: DocumentSelector, changes: Sequence[AxiomChange]
) -> dict[Document, list[AxiomChange]]:
    """Return the changes to make in each document, in the order of `modules`."""
    asserted_axioms = {document: set(module.axioms) for document, module in modules.items()}
    added_axioms = {change.axiom for change in changes if isinstance(change, AddAxiom)}
    replaced_axioms: dict[Construct | None, list[Construct]] = defaultdict(list)
    assignments: dict[Document, list[AxiomChange]] = {document: [] for document in modules}
    for change in [change for change in changes if change.axiom not in added_axioms]:
        if isinstance(change, RemoveAxiom) and (edge := Edge.from_axiom(change.axiom)):
            replaced_axioms[change.replacement].append(change.axiom)
            for document in selector.get_editable_documents(edge):
                if change.axiom in asserted_axioms[document]:
                    assignments[document].append(change)
    for change in changes:
        is_new = isinstance(change, AddAxiom) and not any(change.axiom in axioms for axioms in asserted_axioms.values())
        if is_new and (edge := Edge.from_axiom(change.axiom)):
            assignments[selector.select_document(edge, replaced_axioms[change.axiom])].append(change)
    return {document: assigned for document, assigned in assignments.items() if assigned}


def _run_writer(
    upload: Upload, document: Document, module: Module, ontology: Ontology, changes: list[AxiomChange]
) -> SyntaxWriter:
    declared_iris = {iri for other in upload.modules for iris in other.declared.values() for iri in iris}
    writer = SYNTAX_WRITERS[document.format](document, module, ontology, changes, declared_iris)
    writer.write_edits()
    # A replacement that is already asserted is rewritten, as its own replacement, if it inherits annotations.
    removals = [change for change in changes if isinstance(change, RemoveAxiom)]
    annotation_targets = {removal.replacement for removal in removals if writer.removed_annotations.get(removal.axiom)}
    if (
        rewritten_axioms := [axiom for axiom in module.axioms if axiom in annotation_targets]
        if annotation_targets
        else []
    ):
        changes = changes + [c for axiom in rewritten_axioms for c in (AddAxiom(axiom), RemoveAxiom(axiom, axiom))]
        writer = SYNTAX_WRITERS[document.format](document, module, ontology, changes, declared_iris)
        writer.write_edits()
    return writer


def _encode_document(document: Document, writer: SyntaxWriter) -> Document:
    try:
        return document.with_text(writer.buffer.apply_edits())
    except UnicodeEncodeError as error:
        raise ExportError(
            f'{document.name} is saved in {document.encoding}, which has no "{error.object[error.start : error.end]}".'
            " Save the file as UTF-8, or credit the contributor by ORCID."
        ) from error


def _explain_failed_removal(selector: DocumentSelector, removal: RemoveAxiom, document_names: list[str]) -> str:
    edge = Edge.from_axiom(removal.axiom)
    editable_names = {document.name for document in selector.get_editable_documents(edge)} if edge else set()
    return "; ".join(
        f"{name} asserts it in a form that cannot be removed alone"
        if name in editable_names
        else f"{name} asserts it, and imported or generated modules are never edited"
        for name in document_names
    )


def _iter_imported_term_notes(
    ontology: Ontology, selector: DocumentSelector, changes: Sequence[AxiomChange], file_name: str
) -> Iterator[str]:
    edges = [addition.edge for addition in EdgeChanges(changes).additions]
    if subjects := sorted({edge.subject for edge in edges if selector.is_imported_term(edge)}):
        listed_iris = subjects[:_MAX_LISTED_TERMS]
        terms = ", ".join(f"{describe_term(ontology, iri)} ({collapse_lines(iri)})" for iri in listed_iris)
        remainder = f" and {len(subjects) - _MAX_LISTED_TERMS:,} more" * (len(subjects) > _MAX_LISTED_TERMS)
        yield (
            f"Imported, and not among this ontology's own terms: {terms}{remainder}. Their new parents were written "
            f"to {file_name}. Consider requesting them in the source ontology."
        )


def _apply_export_path(upload: Upload, document: Document) -> Document:
    name = upload.get_export_path(document)
    return document if name == document.name else replace(document, name=name)
