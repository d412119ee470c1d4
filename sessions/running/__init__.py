"""Doing runs, here or on a cluster, and saving them as they finish."""
