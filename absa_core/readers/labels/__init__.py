"""Labelled sentences, opinions and targets, and filled-in audit sheets."""
