"""Translating expressions in a parallel text."""
