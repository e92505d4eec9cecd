"""Sparse indexes of the text, axioms and hierarchy of one ontology, from which candidates and features are computed."""
