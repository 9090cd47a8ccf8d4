"""Store one batch while the next is prepared. Arrow and the disk work without Python's lock."""

from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor

import pyarrow as pa


def store_each(batches: Iterable[pa.Table], store: Callable[[pa.Table], None]) -> None:
    """Call `store` on each batch, in order and one at a time."""
    with ThreadPoolExecutor(1) as background:
        storing: Future[None] | None = None
        for batch in batches:
            if storing:
                storing.result()
            storing = background.submit(store, batch)
        if storing:
            storing.result()
