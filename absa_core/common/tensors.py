"""Between NumPy and torch: devices, threads and batches."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np
import torch
from torch import Tensor

from absa_core.common.arrays import Floats, Ints


@contextmanager
def torch_threads(threads: int) -> Iterator[None]:
    before = torch.get_num_threads()
    torch.set_num_threads(threads)
    try:
        yield
    finally:
        torch.set_num_threads(before)


def in_batches(forward: Callable[[Ints], Tensor], count: int, size: int = 256) -> Floats:
    """Run a network over `count` examples, in batches that stay in the processor's cache."""
    parts = np.array_split(np.arange(count), max(1, -(-count // size)))
    return np.concatenate([forward(part).cpu().numpy() for part in parts])


def to_device_of(like: Tensor, array: Floats | Ints) -> Tensor:
    """The array on another tensor's device, as float32 or int64."""
    kind = torch.float32 if array.dtype.kind == "f" else torch.int64
    return torch.as_tensor(array, dtype=kind, device=like.device)
