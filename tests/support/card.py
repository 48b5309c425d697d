"""A simulated GPU, which computes on the CPU but keeps CUDA's rules on where a tensor may go."""

from collections import Counter
from contextlib import nullcontext

import torch
from torch.utils._pytree import tree_leaves, tree_map

from lexrel_dist.models import devices, inference

_CUDA = torch.device("cuda", 0)
_FACTORIES = ("arange", "as_tensor", "empty", "eye", "ones", "tensor", "zeros")
# The first tensor of these may be indexed by one on the CPU.
_INDEXING = ("__getitem__", "__setitem__")


class OnCard(torch.Tensor):
    """A tensor that may not meet one on the CPU, nor become a NumPy array."""

    calls = Counter()

    @classmethod
    def __torch_function__(cls, function, types, arguments=(), keywords=None):
        name, keywords = getattr(function, "__name__", ""), keywords or {}
        if name == "__get__" and function.__self__.__name__ == "device":
            return _CUDA
        if name in ("numpy", "__array__"):
            raise TypeError("A tensor on the GPU cannot become a NumPy array.")
        tensors = [each for each in tree_leaves((arguments, keywords)) if torch.is_tensor(each)]
        if name in _INDEXING:
            tensors = [arguments[0], *filter(torch.is_tensor, arguments[2:])]
        if any(not isinstance(each, OnCard) and each.ndim for each in tensors):
            raise RuntimeError(f"{name} was given tensors on two devices.")
        cls.calls[name] += 1
        with torch._C.DisableTorchFunctionSubclass():
            result = function(*arguments, **keywords)
            return tree_map(
                lambda each: _cast(each, torch.Tensor if name == "cpu" else cls), result
            )


def _cast(value, kind):
    return value.as_subclass(kind) if torch.is_tensor(value) and type(value) is not kind else value


def _is_cuda(value):
    return isinstance(value, str | torch.device) and str(value).startswith("cuda")


def simulate_card(patch):
    """Give this process one card, and return the count of the functions that run on it."""
    move = torch._C.TensorBase.to

    def to(tensor, *arguments, **keywords):
        if not any(map(_is_cuda, arguments)):
            return move(tensor, *arguments, **keywords)
        rest = ["cpu" if _is_cuda(each) else each for each in arguments]
        return _cast(move(tensor, *rest, **keywords), OnCard)

    def move_network(network, device):
        for module in network.modules() if _is_cuda(device) else ():
            for held in (module._parameters, module._buffers):
                held.update({name: _cast(each, OnCard) for name, each in held.items()})
            for each in filter(torch.is_tensor, module._parameters.values()):
                each._is_param = True
        return network

    def making(make):
        def make_there(*arguments, device=None, **keywords):
            if not _is_cuda(device):
                return make(*arguments, device=device, **keywords)
            return _cast(make(*arguments, **keywords), OnCard)

        return make_there

    patch.setattr(torch.Tensor, "to", to, raising=False)
    patch.setattr(torch.nn.Module, "to", move_network)
    for name in _FACTORIES:
        patch.setattr(torch, name, making(getattr(torch, name)))
    patch.setattr(devices, "_look_for_gpus", lambda: (1, ""))
    patch.setattr(inference, "sdpa_kernel", lambda *_, **__: nullcontext())
    patch.setattr(torch.cuda, "is_bf16_supported", lambda including_emulation: True)
    patch.setattr(OnCard, "calls", Counter())
    return OnCard.calls
