"""The compiled engine. Importing it imports numba, so it is loaded only when runs are due.

`generations.py` is the place to start reading, and `batch.py` is the way in from Python.
"""
