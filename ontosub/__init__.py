"""Find the missing is-a edges in an OWL ontology.

Each name is imported when it is first used, so that importing the package is instant.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ontosub.analysis.evaluation import evaluate
    from ontosub.embeddings import embed
    from ontosub.errors import OntoSubError
    from ontosub.export import Change, export_changes, patch, validate_changes
    from ontosub.formats import Upload, from_owlready, read
    from ontosub.ontology import AddAxiom, Edge, Ontology, RemoveAxiom
    from ontosub.pipeline import Run, run
    from ontosub.reasoning import check_together
    from ontosub.settings import Settings
    from ontosub.suggestion import Suggestion

_MODULE_BY_NAME = {
    "AddAxiom": "ontology",
    "Change": "export",
    "Edge": "ontology",
    "OntoSubError": "errors",
    "Ontology": "ontology",
    "RemoveAxiom": "ontology",
    "Run": "pipeline",
    "Settings": "settings",
    "Suggestion": "suggestion",
    "Upload": "formats",
    "check_together": "reasoning",
    "embed": "embeddings",
    "evaluate": "analysis.evaluation",
    "export_changes": "export",
    "from_owlready": "formats",
    "patch": "export",
    "read": "formats",
    "run": "pipeline",
    "validate_changes": "export",
}

__all__ = [
    "AddAxiom",
    "Change",
    "Edge",
    "OntoSubError",
    "Ontology",
    "RemoveAxiom",
    "Run",
    "Settings",
    "Suggestion",
    "Upload",
    "check_together",
    "embed",
    "evaluate",
    "export_changes",
    "from_owlready",
    "patch",
    "read",
    "run",
    "validate_changes",
]


def __getattr__(name: str) -> object:
    if name not in _MODULE_BY_NAME:
        raise AttributeError(f"module 'ontosub' has no attribute {name!r}")
    return getattr(import_module(f"ontosub.{_MODULE_BY_NAME[name]}"), name)
