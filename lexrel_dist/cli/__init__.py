"""The command line: Hydra configuration in, a summary or a plain error out."""
