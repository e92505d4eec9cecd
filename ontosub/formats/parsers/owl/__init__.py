"""Parsers for the axiom-based syntaxes: Functional, OWL/XML and Manchester."""
