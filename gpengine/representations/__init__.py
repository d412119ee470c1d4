"""Genome representations, with their initialisation and variation. Importing one registers it."""

from gpengine.representations.multigene import representation as _multigene  # noqa: F401
from gpengine.representations.tree import representation as _tree  # noqa: F401
