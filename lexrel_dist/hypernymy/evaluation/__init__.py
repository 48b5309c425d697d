"""Measures of how well pairs are ranked."""
