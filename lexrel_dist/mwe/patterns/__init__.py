"""The language of patterns over tagged words."""
