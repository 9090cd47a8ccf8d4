"""The training stages: folders in, one folder out. See `contract`."""
