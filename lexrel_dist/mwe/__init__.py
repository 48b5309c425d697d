"""Multiword expressions: patterns, association measures and translation."""
