"""Sentences with lemmas and tags."""
