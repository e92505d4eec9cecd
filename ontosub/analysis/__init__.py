"""Analyses of a whole ontology: evaluation, isolated entities and the map."""
