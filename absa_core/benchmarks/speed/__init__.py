"""Speed benchmarks. Each figure is a ratio to a peer that was timed in the same run."""
