"""Puts settings and results into words, for both the screen and the exports."""
