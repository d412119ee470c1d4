"""Writes a session's data, studies and figures to files."""
