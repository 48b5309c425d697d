"""The scorers by name. Each module registers its own."""
