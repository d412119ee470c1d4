"""Ways to choose a parent. Importing a method's module here is all that it takes to offer it."""

from gpengine.search.selection import lexicase, proportionate, tournament  # noqa: F401
