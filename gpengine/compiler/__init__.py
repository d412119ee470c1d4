"""Compiles the engine with numba. Only this package imports numba or sets its options.

The engine's modules import `kernel`, `instructions` and `checks`, which are free of numba.
"""

from gpengine.compiler import sources  # noqa: F401  The hash must be of the files as imported.
