"""The files that opinions are written to."""
