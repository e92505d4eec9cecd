"""Features of (subject, candidate) pairs, with the same meaning in every ontology."""
