"""The Prefect and MLflow servers that commands start and stop."""
