"""Entry points, run as ``python -m jobs.NAME key=value ...``."""
