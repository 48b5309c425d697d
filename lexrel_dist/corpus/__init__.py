"""From files of raw text to documents, words and a vocabulary."""
