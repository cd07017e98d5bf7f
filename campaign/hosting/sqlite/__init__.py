"""The database engine that settings name for SQLite. Django looks for its `base` module."""
