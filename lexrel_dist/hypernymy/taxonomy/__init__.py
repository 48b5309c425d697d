"""Taxonomies: reading them, growing and checking them, and writing them as tables and SKOS."""
