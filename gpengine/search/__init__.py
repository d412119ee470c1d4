"""Search algorithms, which decide who breeds and who survives. Importing one registers it."""

from gpengine.search import generational, nsga_ii, random_search, steady_state  # noqa: F401
