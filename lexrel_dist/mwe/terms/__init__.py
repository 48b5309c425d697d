"""Ranking a domain's terms, and grouping the ways in which each one is written."""
