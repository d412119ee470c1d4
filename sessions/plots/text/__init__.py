"""Draws plots as text, for the terminal."""
