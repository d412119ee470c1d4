"""Our extensions of Textual: error handling, the order of keys, and background work."""
