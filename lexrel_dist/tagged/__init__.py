"""Sentences with lemmas and parts of speech: read from files, or tagged with spaCy."""
