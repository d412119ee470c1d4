"""What a genome is, and how it is made and varied. Importing one here is what offers it."""

from gpengine.representations.tree import representation  # noqa: F401
