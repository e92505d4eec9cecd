"""Parsers for the RDF syntaxes: text to triples, and triples to axioms."""
