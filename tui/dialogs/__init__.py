"""Screens that open over another, to ask a question or show a result."""
