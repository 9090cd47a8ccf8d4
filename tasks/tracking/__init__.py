"""All MLflow code: the store, runs, the registry and packaged models."""
