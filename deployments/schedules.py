"""What was edited or switched off in the Prefect UI stays, until absa.yaml's schedule changes."""

from collections.abc import Iterable
from typing import Any

from prefect.client.orchestration import PrefectClient
from prefect.client.schemas.actions import DeploymentScheduleCreate
from prefect.client.schemas.schedules import CronSchedule
from prefect.deployments.runner import RunnerDeployment
from prefect.exceptions import ObjectNotFound

_NOTE = "Schedule in absa.yaml: "


async def reconcile(client: PrefectClient, deployment: RunnerDeployment) -> str:
    """Give the deployment the schedules that are to hold, and return them in words."""
    wanted = _in_words(deployment.schedules or [])
    # The next start reads this, to tell a change in the file from a change in the UI.
    note = f"{_NOTE}`{wanted}`. A change made here stays until that one changes."
    deployment.description = f"{deployment.description}\n\n{note}"
    try:
        before = await client.read_deployment_by_name(deployment.full_name)
    except ObjectNotFound:
        return wanted
    # Drops the runs that fell due while nothing served them. Deploying ends the pause.
    await client.pause_deployment(before.id)
    # The first release wrote no note, and paused its deployments whenever it stopped.
    noted = _NOTE in (before.description or "")
    deployment.paused = noted and before.paused

    found = _in_words(before.schedules)
    if note in (before.description or "") or (not noted and found.startswith(wanted)):
        kept = {"schedule", "active", "slug", "parameters"}
        deployment.schedules = [
            DeploymentScheduleCreate(**it.model_dump(include=kept)) for it in before.schedules
        ]
        words = found if found == wanted else f"{found} in the Prefect UI; absa.yaml has {wanted}"
    else:
        for schedule in before.schedules:
            await client.delete_deployment_schedule(before.id, schedule.id)
        words = wanted if found == wanted else f"{wanted} from absa.yaml, in place of {found}"
    return f"paused in the Prefect UI; otherwise {words}" if deployment.paused else words


def _in_words(schedules: Iterable[Any]) -> str:
    def one(it: Any) -> str:
        rule = it.schedule
        when = rule.cron if isinstance(rule, CronSchedule) else getattr(rule, "rrule", None)
        when = f"{when or f'every {rule.interval}'} ({rule.timezone or 'UTC'})"
        return f"{when}, switched off" if it.active is False else when

    return " and ".join(map(one, schedules)) or "by hand only"
