"""The default ranker: a pretrained listwise network that is fine-tuned on each ontology."""
