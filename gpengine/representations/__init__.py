"""Genome representations, with their initialisation and variation. Importing one registers it."""

from gpengine.representations.tree import representation  # noqa: F401
