"""Reads study files and expands their parameter sweeps. The built-in studies are in `files/`."""
