"""Turns a run's best program into something to use: predictions, a formula or Python source."""
