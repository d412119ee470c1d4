"""The session file: SQLite, its lock, and how runs are packed."""

SUFFIX = ".gpsession"
