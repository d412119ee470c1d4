"""Holds the SQL for each table of a session file. The caller opens the transaction."""
