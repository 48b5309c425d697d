"""The jobs that score, discover and count hypernyms."""
