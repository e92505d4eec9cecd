"""Convert ontologies between syntaxes with OWLAPI."""

from pathlib import Path

from tests.formats.writers import owlapi

EXTENSIONS = ("owl", "ttl", "nt", "jsonld", "owx", "ofn", "omn")


def convert_files(pairs):
    """Convert each (source, target) path of `pairs`, in one Java process."""
    owlapi.run_java(Path(__file__).with_name("Convert.java"), *(path for pair in pairs for path in pair))
