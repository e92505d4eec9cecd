"""Training and evaluation of the acceptance model, from public ontologies and model-labelled verdicts."""
