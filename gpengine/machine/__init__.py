"""Inspects this machine: its free memory, usable cores and maths library."""
