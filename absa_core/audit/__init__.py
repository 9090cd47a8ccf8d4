"""Checking a model on the user's data: drawing sentences, sheets and kept corrections."""
