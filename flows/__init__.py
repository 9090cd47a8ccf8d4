"""Prefect flows and the `absa` command."""
