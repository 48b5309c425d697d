"""Checks that no case is missing, and does what a machine does only once, so no run pays for it.

This runs in its own process. If the benchmark itself imported PyTorch, it would take a share of
every run's memory.
"""

import sys

import torch

from benchmarks.everything.cases import list_missing_cases
from benchmarks.everything.peer_programs import ENCODER, MASKED_MODEL
from lexrel_dist.models.checkpoint import Checkpoint
from lexrel_dist.models.int16 import Int16Linear

if __name__ == "__main__":
    if missing := list_missing_cases():
        sys.exit(f"Add a case to benchmarks/everything/cases.py for: {', '.join(missing)}.")
    Checkpoint.find(ENCODER)
    Checkpoint.find(MASKED_MODEL)
    Int16Linear(torch.ones(2, 2), torch.ones(2))(torch.ones(2, 2))  # This compiles the kernel.
