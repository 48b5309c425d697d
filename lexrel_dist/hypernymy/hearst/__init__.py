"""Counting Hearst patterns in text, and scoring by those counts."""
