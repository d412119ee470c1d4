"""Doing runs. `generations.py` has the loop, and `batch.py` is the way in from Python."""
