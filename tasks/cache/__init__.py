"""Stages as cached Prefect tasks, and the keys that they are cached by."""
