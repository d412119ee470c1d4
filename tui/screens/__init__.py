"""The start screen, the screen of an open session, and its help."""
