"""One module for each kind of file. Each yields batches of cells and knows nothing of roles."""
