"""The folder that holds all state, and its upkeep."""
