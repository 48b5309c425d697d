"""Finding hypernyms for a term alone."""
