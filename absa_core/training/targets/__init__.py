"""Training from labelled targets alone, with no seed words."""
