"""Arrays, linear models, progress, and what a stage is."""
