"""Reads the files that users bring. The modules here are shared by both subpackages."""
