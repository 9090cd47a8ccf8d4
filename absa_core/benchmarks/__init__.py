"""Metrics, peers and benchmarks. Training and scoring import none of it."""
