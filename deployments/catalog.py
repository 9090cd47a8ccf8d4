"""The deployments of a project: two on schedules, and four to start from the Prefect UI."""

from pathlib import Path
from typing import Any

from prefect import Flow
from prefect.deployments.runner import RunnerDeployment
from prefect.schedules import Cron
from prefect.types.entrypoint import EntrypointType

from absa_pipeline.flows.analyze import analyze
from absa_pipeline.flows.evaluate import evaluate
from absa_pipeline.flows.project import OFF, Project
from absa_pipeline.flows.run import run
from absa_pipeline.flows.scheduled import retrain, score
from absa_pipeline.flows.train import train


def deployments(project: Project, file: Path) -> list[RunnerDeployment]:
    """Each is named FLOW/MODEL, and its form starts from the project's values."""

    def deploy(flow: Flow[..., Any], cron: str = OFF, /, **parameters: Any) -> RunnerDeployment:
        return RunnerDeployment.from_flow(
            flow,
            # Prefect takes a name with a dot in it for a file's, and cuts it.
            name=project.name.replace(".", "-"),
            schedules=[] if cron == OFF else [Cron(cron, timezone=project.timezone)],
            parameters=parameters,
            paused=False,
            entrypoint_type=EntrypointType.MODULE_PATH,
        )

    champion = f"models:/{project.name}@champion"
    reading = {"reading": project.reading.model_dump(), "dask": project.dask}
    same = {"aspects", "name", "recipe", "eval", "labels", "targets", "vectors", "seed", "threads"}
    return [
        deploy(score, project.schedules.score, project=str(file)),
        deploy(retrain, project.schedules.retrain, project=str(file)),
        deploy(
            train,
            reviews=list(project.train_on) or [project.inbox],
            settings=project.changes,
            **project.model_dump(include=same | {"teacher", "device"}),
            **reading,
        ),
        deploy(run, reviews=[project.inbox], out=str(file.parent), project=str(file)),
        deploy(analyze, reviews=[str(file)], model=champion, **reading),
        deploy(evaluate, model=champion),
    ]
