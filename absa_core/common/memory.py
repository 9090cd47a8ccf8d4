"""Arrow's own allocator keeps what a table of text once took, where NumPy cannot use it."""

from collections.abc import Iterator
from contextlib import contextmanager

import pyarrow as pa


@contextmanager
def sharing_memory() -> Iterator[None]:
    """Have Arrow allocate as NumPy does, so that each reuses what the other has freed."""
    before = pa.default_memory_pool()
    pa.set_memory_pool(pa.system_memory_pool())
    try:
        yield
    finally:
        pa.set_memory_pool(before)


def release_freed() -> None:
    pa.default_memory_pool().release_unused()
