"""Candidate generation: a short list of possible parents for each subject."""
