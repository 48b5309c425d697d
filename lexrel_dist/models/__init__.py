"""Masked language models: finding, tokenising for and running them quickly."""
