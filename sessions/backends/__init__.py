"""Where batches of runs are done. `base.py` has the interface."""
