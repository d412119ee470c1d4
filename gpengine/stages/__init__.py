"""Staged (incremental) evolution: easier tasks that come before the goal."""
