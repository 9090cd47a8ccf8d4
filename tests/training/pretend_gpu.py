"""A GPU that computes on the CPU, and raises as a real one does where devices mix."""

from contextlib import contextmanager

import torch
from torch.overrides import TorchFunctionMode
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

aten = torch.ops.aten
CROSS_DEVICES = {aten.copy_, aten.index, aten.index_put_, aten.index_put, aten._index_put_impl_}
"""These take their later arguments from either device."""


def on_card(tensor):
    with torch._C.DisableTorchFunction():
        return hasattr(tensor.untyped_storage(), "on_card")


def placed(tensor):
    with torch._C.DisableTorchFunction():
        tensor.untyped_storage().on_card = True
    return tensor


def is_cuda(value):
    return isinstance(value, str | torch.device) and str(value).startswith("cuda")


class CpuGenerator(torch.Generator):
    def __new__(cls, device="cpu"):
        return super().__new__(cls, "cpu")

    def __init__(self, device="cpu"):
        pass


class Moves(TorchFunctionMode):
    def __torch_function__(self, func, types, args=(), kwargs=None):
        kwargs, name = dict(kwargs or {}), getattr(func, "__name__", "")
        if func == torch.Tensor.device.__get__ and on_card(args[0]):
            return torch.device("cuda")
        if name in ("numpy", "__array__") and on_card(args[0]):
            raise TypeError("A tensor on the GPU cannot become an array.")
        if name == "cpu" and on_card(args[0]):
            copy = args[0].clone()
            del copy.untyped_storage().on_card
            return copy
        if name != "_parse_to" and func is not torch.device:
            moves = name == "to" and len(args) > 1 and is_cuda(args[1])
            if moves or is_cuda(kwargs.get("device")):
                args = (args[0], "cpu", *args[2:]) if moves else args
                made = func(*args, **(kwargs if moves else kwargs | {"device": "cpu"}))
                return made if on_card(made) else placed(made.clone())
        return func(*args, **kwargs)


class Checks(TorchDispatchMode):
    operations = 0

    def __torch_dispatch__(self, func, types, args=(), kwargs=None):
        given = [it for it in tree_leaves((args, kwargs)) if isinstance(it, torch.Tensor)]
        given = given[:1] if func.overloadpacket in CROSS_DEVICES else given
        cards = any(map(on_card, given))
        # Autograd makes its own zeros, on what it takes for the CPU.
        forward = torch._C._current_autograd_node() is None
        if cards and forward and any(it.dim() and not on_card(it) for it in given):
            raise RuntimeError(f"{func} got tensors on both devices.")
        result = func(*args, **(kwargs or {}))
        if cards:
            self.operations += 1
            for tensor in tree_leaves(result):
                if isinstance(tensor, torch.Tensor):
                    placed(tensor)
        return result


@contextmanager
def pretend_gpu():
    with Moves(), Checks() as checks:
        yield checks
