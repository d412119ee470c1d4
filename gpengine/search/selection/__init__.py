"""Parent selection methods. Importing a method's module here registers it."""

from gpengine.search.selection import lexicase, proportionate, tournament  # noqa: F401
