"""Builds a `Document` for each analysis, which the app and every format can show."""
