"""The only path from accepted changes to a user's file, for the web app, the command line and Python."""

from ontosub.export.edge_changes import Change, to_axiom_changes
from ontosub.export.exporting import ClashError, Export, export_changes, patch
from ontosub.export.screening import SkippedEdge
from ontosub.export.source import ExportSource
from ontosub.export.validation import ExportFormat, Validation, validate_changes
from ontosub.formats.writers import ExportError
from ontosub.ontology import AddAxiom, RemoveAxiom

__all__ = [
    "AddAxiom",
    "Change",
    "ClashError",
    "Export",
    "ExportError",
    "ExportFormat",
    "ExportSource",
    "RemoveAxiom",
    "SkippedEdge",
    "Validation",
    "export_changes",
    "patch",
    "to_axiom_changes",
    "validate_changes",
]
