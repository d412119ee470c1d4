"""Finds damage in a session file, and repairs it by replaying runs."""
