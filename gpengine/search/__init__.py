"""Who breeds, and who survives. Importing a search's module here is what offers it."""

from gpengine.search import generational, random_search, steady_state  # noqa: F401
