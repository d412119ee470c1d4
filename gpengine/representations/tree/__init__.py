"""Koza's tree representation, with automatically defined functions (ADFs)."""
