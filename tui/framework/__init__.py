"""Extensions of Textual: error handling, the order of keys, and background work."""
