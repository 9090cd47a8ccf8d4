"""Proposing aspects, and checking their seed words against the reviews."""
