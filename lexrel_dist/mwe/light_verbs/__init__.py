"""Telling light-verb constructions (*make a decision*) from other matches (*make a cake*)."""
