"""Stores a session in a SQLite file, with a writer's lock, checksums and compressed runs."""

SUFFIX = ".gpsession"
