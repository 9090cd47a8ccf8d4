"""Soft labels for a corpus's sentences."""
