"""The loop of training, and its settings, which the two heads share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from lexrel_dist.models.runtime import Device, processor_has

_WEIGHT_DECAY = 0.05


@dataclass(frozen=True)
class Schedule:
    """How many steps to take, of how many true pairs each, and the highest learning rate."""

    steps: int
    pairs_per_step: int
    learning_rate: float


def optimise(
    network: nn.Module,
    schedule: Schedule,
    compute_loss: Callable[[int], Tensor],
    on_step: Callable[[], object],
    longest_gradient: float | None = None,
) -> None:
    """Lower the loss, which is given the number of each step."""
    optimiser = torch.optim.AdamW(
        network.parameters(), schedule.learning_rate, weight_decay=_WEIGHT_DECAY, fused=True
    )
    rates = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: _rate_factor((step + 0.5) / schedule.steps)
    )
    for step in range(schedule.steps):
        optimiser.zero_grad()
        compute_loss(step).backward()
        if longest_gradient:
            nn.utils.clip_grad_norm_(network.parameters(), longest_gradient)
        optimiser.step()
        rates.step()
        on_step()


@contextmanager
def seed_torch(seed: int, device: Device) -> Iterator[None]:
    """Seed PyTorch inside the block, and leave the caller's random state as it was."""
    gpus = [torch.cuda.current_device()] if device == "cuda" else []
    with torch.random.fork_rng(gpus):
        torch.default_generator.manual_seed(seed)
        if gpus:
            torch.cuda.manual_seed(seed)
        yield


def fast_products(device: Device) -> torch.autocast:
    """Return a context that multiplies matrices in bf16, if the device does that natively."""
    if device == "cuda":
        has_bf16 = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        has_bf16 = processor_has("avx512bf16")
    return torch.autocast(device, torch.bfloat16, enabled=has_bf16)


def _rate_factor(progress: float) -> float:
    """Rise over the first twentieth of the steps, and fall to zero over the rest."""
    return max(0, min(20 * progress, (1 - progress) / 0.95))
