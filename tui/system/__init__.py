"""Signals, background processes and state files, for both the app and the commands."""
