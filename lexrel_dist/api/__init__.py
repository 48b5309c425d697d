"""The Python API: each method calls its job's own function, with no Ray or Spark to start."""
