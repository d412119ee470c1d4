"""Draws plots in characters."""
