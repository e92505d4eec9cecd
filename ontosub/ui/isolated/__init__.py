"""The Isolated entities page."""
