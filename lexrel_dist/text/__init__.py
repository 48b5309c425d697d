"""From bytes to documents, sentences and words."""
