"""Help for the analyst: first aspects, better seed words, and checks of a model on their data."""
