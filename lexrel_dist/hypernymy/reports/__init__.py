"""The pages that the hypernym jobs write."""
