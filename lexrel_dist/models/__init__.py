"""Masked language models and plain encoders: finding them, and running them quickly."""
