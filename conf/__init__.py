"""Hydra configuration, installed as ``lexrel_dist.conf``."""
