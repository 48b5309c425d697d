"""Scoring (hyponym, hypernym) pairs."""
