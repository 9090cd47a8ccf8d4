"""Sentences, tokens with offsets, phrases and vocabulary."""
