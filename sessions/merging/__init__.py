"""Merges one session into another."""
