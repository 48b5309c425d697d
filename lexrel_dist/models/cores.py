"""Keeping PyTorch within a container's CPU limit, which it does not see by itself."""

import torch
from joblib import cpu_count


def limit_torch_threads() -> None:
    """Lower PyTorch's number of threads to the cores that this process may use."""
    torch.set_num_threads(min(torch.get_num_threads(), cpu_count()))
