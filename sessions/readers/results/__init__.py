"""Results from other systems, as experiments that are measured and compared like any other."""
