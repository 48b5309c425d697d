"""The jobs that clean and count a corpus, and train vectors on it."""
