"""Spread a stage's shards over a Dask cluster, each as a Prefect task."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from contextvars import copy_context
from importlib.util import find_spec
from typing import Any

from absa_core.common.stage import Spread, in_turn
from absa_core.config import resolve_runtime
from absa_core.errors import InputError

CONNECT_SECONDS = 10


def check_dask(address: str) -> None:
    if address and find_spec("prefect_dask") is None:
        raise InputError(
            "--dask needs prefect-dask. In absa's checkout, run: pip install '.[dask]'"
        )


@contextmanager
def spread_over(address: str, device: str) -> Iterator[Spread]:
    """Without an address, shards run in turn in this process. `device` is as the user gave it."""
    if not address:
        yield in_turn
        return
    check_dask(address)
    from prefect_dask import DaskTaskRunner

    from absa_pipeline.tasks.retries import retried

    with ExitStack() as stack:
        try:
            cluster = stack.enter_context(
                DaskTaskRunner(address=address, client_kwargs={"timeout": CONNECT_SECONDS})
            )
            workers = cluster.client.nthreads()
        except (OSError, ValueError) as error:
            raise InputError(
                f"No Dask scheduler answers at {address}. Start one with `dask scheduler` and "
                "give the address it prints, or leave out --dask."
            ) from error
        if not workers:
            raise InputError(
                f"The Dask scheduler at {address} has no workers. Start one with "
                f"`dask worker {address} --nthreads 1`."
            )

        # Prefect sends the submitting task to the workers. A stage's task holds this cluster,
        # which cannot be sent, so shards are submitted as from the flow.
        flow_context = copy_context()

        def spread(work: Callable[..., None], shards: Sequence[tuple[Any, ...]]) -> Iterator[None]:
            # Dask gives a lost worker's shards to another; a shard's one write is atomic.
            futures = [
                flow_context.run(
                    cluster.submit,
                    retried(_run_shard, f"{work.__name__.strip('_')} {number} of {len(shards)}"),
                    {"work": work, "shard": shard, "device": device},
                )
                for number, shard in enumerate(shards, 1)
            ]
            for future in futures:
                future.result()
                yield

        yield spread


def _run_shard(work: Callable[..., None], shard: tuple[Any, ...], device: str) -> None:
    """What `auto` means is each worker's to say: it may have a GPU or not, unlike the caller."""
    call = inspect.signature(work).bind(*shard)
    if "device" in call.arguments:
        _, call.arguments["device"] = resolve_runtime(None, device)
    work(*call.args)
