"""Lists of pairs, published sets, and the lexicons that sets are built from."""
