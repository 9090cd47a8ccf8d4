"""Serve a project's deployments. `absa serve` starts this, with the servers' addresses set."""

import asyncio
import json
import sys
from pathlib import Path

from prefect import get_client
from prefect.runner import Runner

from absa_pipeline.deployments.catalog import deployments
from absa_pipeline.deployments.schedules import reconcile
from absa_pipeline.flows.project import read_project
from absa_pipeline.flows.servers.serving import READY

# Enough that a long training does not hold up the night's scoring.
RUNS_AT_ONCE = 2


async def serve(file: str) -> None:
    # A pause on shutdown could not be told from one that a person asked for.
    runner = Runner(name="absa", limit=RUNS_AT_ONCE, query_seconds=5, pause_on_shutdown=False)
    project, schedules = read_project(file), {}
    async with get_client() as client:
        for deployment in deployments(project, Path(file)):
            words = await reconcile(client, deployment)
            await runner.aadd_deployment(deployment)
            if deployment.schedules or deployment.flow_name in dict(project.schedules):
                schedules[deployment.flow_name] = words
    print(READY, json.dumps(schedules), flush=True)
    await runner.start()


if __name__ == "__main__":
    asyncio.run(serve(sys.argv[1]))
