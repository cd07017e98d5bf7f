"""The database engine for SQLite. Django looks for its `base` module."""
