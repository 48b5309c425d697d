"""The jobs that extract, translate and evaluate expressions."""
