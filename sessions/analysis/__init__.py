"""Analyses a session's runs: comparisons, parameter sweeps and sample-size planning."""
