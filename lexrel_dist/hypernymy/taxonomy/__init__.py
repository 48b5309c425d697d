"""Building a taxonomy, checking one, and reading and writing its formats."""
