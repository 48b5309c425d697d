"""Finding and measuring candidate expressions."""
