"""What outlives a run: finished stages, downloads and the output folder."""
