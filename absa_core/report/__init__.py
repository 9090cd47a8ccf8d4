"""From a table of opinions to figures, and from figures to one HTML page."""
