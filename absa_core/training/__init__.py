"""The stage graph, its stages, and the loops that fit the networks."""
