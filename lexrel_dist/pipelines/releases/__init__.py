"""The jobs that publish, roll back and prune releases."""
