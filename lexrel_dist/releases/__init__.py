"""Dated, immutable releases: what they were built from, their gates, and their upkeep."""
