"""Axiom changes as text edits to the user's own files, as a diff, as a ROBOT template or as KGCL."""

from ontosub.formats.writers.errors import ExportError
from ontosub.formats.writers.kgcl import find_kgcl_failures, write_kgcl
from ontosub.formats.writers.labels import describe_edge
from ontosub.formats.writers.patch_result import PatchResult, WriteFailure
from ontosub.formats.writers.patching import write_changes
from ontosub.formats.writers.robot import write_robot_template

__all__ = [
    "ExportError",
    "PatchResult",
    "WriteFailure",
    "describe_edge",
    "find_kgcl_failures",
    "write_changes",
    "write_kgcl",
    "write_robot_template",
]
