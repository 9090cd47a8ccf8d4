"""Schedules and `absa serve`."""
