"""Executes GP runs. `generations.py` has the main loop, and `batch.py` calls it from Python."""
