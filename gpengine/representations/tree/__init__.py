"""Koza's trees."""
