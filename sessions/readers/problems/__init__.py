"""Reads users' problems: truth tables, regression tables and trails."""
