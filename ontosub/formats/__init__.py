"""Bytes to an `Ontology`, and accepted edges back to files."""

from ontosub.formats.parsers import ReadError, Upload, from_owlready, read

__all__ = ["ReadError", "Upload", "from_owlready", "read"]
