"""The saved project: one SQLite file."""
