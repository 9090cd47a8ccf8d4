"""The model folder, Parquet schemas and atomic writes."""
