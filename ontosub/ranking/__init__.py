"""Scores for (subject, parent) pairs: the default ranker, the paper's classifiers, and distance."""
