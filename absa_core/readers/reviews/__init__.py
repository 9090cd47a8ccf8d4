"""From the cells of an export to the reviews table."""
