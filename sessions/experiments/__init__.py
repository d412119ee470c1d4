"""Holds a session's experiments in memory, and the rules for adding one."""
