"""Pair sets: read from users, taken from the literature, or built from a lexicon."""
