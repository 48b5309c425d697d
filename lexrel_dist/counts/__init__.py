"""What is counted in a corpus: words that occur together, and Hearst patterns."""
