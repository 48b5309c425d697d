"""Word vectors: their file format, and the methods that train them."""
