"""The Ontologies page."""
