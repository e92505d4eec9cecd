"""Serialize validated changes."""

import posixpath
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from typing import get_args

from ontosub.export.edge_changes import Change, to_axiom_changes
from ontosub.export.screening import SkippedEdge
from ontosub.export.source import ExportSource
from ontosub.export.validation import ExportFormat, Validation, validate_changes
from ontosub.formats import Upload
from ontosub.formats.writers import ExportError, describe_edge, write_kgcl, write_robot_template
from ontosub.ontology import AxiomChange, Edge, Ontology
from ontosub.progress import Progress, ignore_progress
from ontosub.reasoning import JointCheck

_SUFFIXES: dict[ExportFormat, str] = {"diff": ".diff", "robot": ".robot.tsv", "kgcl": ".kgcl"}


class ClashError(ExportError):
    """The changes would make two classes equivalent, a class unsatisfiable or the ontology inconsistent."""

    def __init__(self, ontology: Ontology, validation: Validation) -> None:
        messages = describe_clashes(ontology, validation.check)
        super().__init__("\n".join([*messages, "Nothing was written. Drop one edge of each clash."]))
        self.validation = validation


@dataclass(frozen=True, repr=False)
class Export:
    """The result of `export_changes`."""

    download: tuple[str, bytes]
    """A file name and the content."""
    validation: Validation

    @property
    def diff(self) -> str:
        """The unified diff of the patched documents. It is empty for a ROBOT template and for KGCL."""
        return self.validation.patch_result.diff if self.validation.patch_result else ""

    @property
    def diff_download(self) -> tuple[str, bytes]:
        """A file name for `diff`, and its bytes as ``git apply`` needs them."""
        patch_result = self.validation.patch_result
        return _replace_suffixes(self.download[0], "diff"), patch_result.diff_bytes if patch_result else b""

    @property
    def skipped(self) -> list[SkippedEdge]:
        """The additions that were left out."""
        return self.validation.skipped

    @property
    def notes(self) -> list[str]:
        """Messages for the curator, ending with a warning if the result is unchecked."""
        return [*self.validation.notes, *filter(None, [self.validation.unchecked_warning])]


def export_changes(
    source: Upload | ExportSource,
    changes: Iterable[AxiomChange],
    export_format: ExportFormat = "ontology",
    *,
    refuse_clashes: bool = True,
) -> Export:
    """Validate `changes` against `source`, and serialize those that apply as `export_format`.

    Raises:
        ClashError: If the final ontology has a new clash and `refuse_clashes` is true.
        ExportError: If `export_format` cannot express the changes.
    """
    if export_format not in get_args(ExportFormat):
        raise ExportError(f'There is no export "{export_format}". Choose from: {", ".join(get_args(ExportFormat))}.')
    source = source if isinstance(source, ExportSource) else ExportSource(source)
    validation = validate_changes(source, changes, export_format)
    if refuse_clashes and not validation.check.ok:
        raise ClashError(source.ontology, validation)
    failure_messages = [skipped.message for skipped in validation.skipped if skipped.reason == "unwritable"]
    if failure_messages and not validation.changes and not validation.patch_result:
        raise ExportError(f"No change can be written as {export_format}. {failure_messages[0]}")
    if validation.patch_result:
        export = Export(validation.patch_result.download, validation)
        return Export(export.diff_download, validation) if export_format == "diff" else export
    write_format = write_robot_template if export_format == "robot" else write_kgcl
    name = _replace_suffixes(source.upload.main.name, export_format)
    return Export((name, write_format(source.ontology, validation.changes).encode()), validation)


def patch(
    upload: Upload,
    changes: Iterable[Change],
    ontology: Ontology | None = None,
    progress: Progress = ignore_progress,
    *,
    refuse_clashes: bool = True,
) -> Export:
    r"""Export the files of `upload` with the is-a edges of `changes`, and warn if the result is unchecked.

    `ontology` is the result of reading `upload`, if it is available. See `export_changes` for `refuse_clashes`.

    >>> obo = b"[Term]\nid: EX:1\nname: tool\n\n[Term]\nid: EX:2\nname: saw\n"
    >>> edge = Edge("http://purl.obolibrary.org/obo/EX_2", "http://purl.obolibrary.org/obo/EX_1")
    >>> patch(Upload.from_files({"tools.obo": obo}), [Change(edge)]).diff.splitlines()[-1]
    '+is_a: EX:1 ! tool'
    """
    source = ExportSource(upload, ontology, progress=progress)
    export = export_changes(source, to_axiom_changes(changes), refuse_clashes=refuse_clashes)
    if message := export.validation.unchecked_warning:
        warnings.warn(message, stacklevel=2)
    return export


def describe_clashes(ontology: Ontology, check: JointCheck) -> list[str]:
    """Return a message for each clash in `check`: its explanation, then one indented line for each of its edges."""

    def describe_with_iris(edge: Edge) -> str:
        return f"  {describe_edge(ontology, edge)} ({edge.subject} {edge.parent})"

    return ["\n".join([clash.message, *map(describe_with_iris, clash.edges)]) for clash in check.clashes]


def _replace_suffixes(path: str, export_format: ExportFormat) -> str:
    return posixpath.basename(path).partition(".")[0] + _SUFFIXES[export_format]
