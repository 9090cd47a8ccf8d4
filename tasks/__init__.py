"""Cached Prefect tasks and all MLflow code."""
