"""Chooses a back end from the options that a user gives."""

from gpengine.errors import InputError
from sessions.backends.base import Backend
from sessions.backends.threads import ThreadBackend
lazy from sessions.backends.dask_cluster import DaskBackend


def open_backend(workers: int | None, scheduler: str | None) -> Backend:
    """Connect to the Dask scheduler if there is one, and otherwise use this machine's threads."""
    if scheduler is None:
        return ThreadBackend(workers)
    if workers:
        raise InputError("a cluster has its own workers, so give a scheduler or workers, not both")
    try:
        return DaskBackend(scheduler)
    except ModuleNotFoundError:
        raise InputError(
            'a cluster needs Dask: run `pip install ".[cluster]"` in a clone'
        ) from None
