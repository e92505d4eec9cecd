"""Reasoners that run in child processes, which end on cancellation or with their parent."""
