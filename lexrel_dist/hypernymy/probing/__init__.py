"""Asking a masked language model about pairs."""
