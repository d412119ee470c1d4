"""The files that users bring: truth tables, regression tables and trails."""
