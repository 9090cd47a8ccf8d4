"""Serve a project's deployments. `absa serve` starts this, with the servers' addresses set."""

import asyncio
import sys
from pathlib import Path

from prefect.runner import Runner

from absa_pipeline.deployments.catalog import deployments
from absa_pipeline.flows.project import read_project
from absa_pipeline.flows.servers.serving import READY

# Enough that a long training does not hold up the night's scoring.
RUNS_AT_ONCE = 2


async def serve(file: str) -> None:
    runner = Runner(name="absa", limit=RUNS_AT_ONCE, query_seconds=5)
    for deployment in deployments(read_project(file), Path(file)):
        await runner.aadd_deployment(deployment)
    print(READY, flush=True)
    await runner.start()


if __name__ == "__main__":
    asyncio.run(serve(sys.argv[1]))
