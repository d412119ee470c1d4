"""The back ends that do batches of runs: threads or Dask. `base.py` has the interface."""
