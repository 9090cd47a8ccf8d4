"""Finding targets, and the co-attention network that gives each its sentiment."""
