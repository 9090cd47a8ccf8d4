"""Run `absa` as its users do."""

import csv
import io
import json
import os
import sys
import time
from contextlib import contextmanager, redirect_stdout

import pandas as pd

from absa_pipeline.flows.cli import main

_SCHEDULES = ("pretrain", "self_train", "tagger_training", "weak_training")
SETTINGS = {"topics.min_epoch_tokens": 200_000} | {f"{it}.min_epoch_steps": 10 for it in _SCHEDULES}
SMALL = ["--recipe", "paper", "--threads", "1", *(f"--set={k}={v}" for k, v in SETTINGS.items())]
COMMAND = [sys.executable, "-m", "absa_pipeline.flows"]


def absa(workspace, *arguments, status=0):
    """Return the `--json` object."""
    with redirect_stdout(io.StringIO()) as out:
        code = main([*map(str, arguments), "--workspace", str(workspace), "--json"])
    assert code == status, out.getvalue()
    return json.loads(out.getvalue())


def recomputed(result):
    return [stage["name"] for stage in result["stages"] if not stage["cached"]]


def write_export(path, rows, day=1):
    """Write reviews as a CSV file that was exported on the given day."""
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    os.utime(path, (day * 86400, day * 86400))
    return path


def read_table(folder):
    """A table of the dataset, in a fixed order."""
    table = pd.read_parquet(folder).astype({"month": str})
    return table.sort_values("row", kind="stable", ignore_index=True)


@contextmanager
def registry_of(root):
    from absa_pipeline.tasks.tracking.registry import Registry
    from absa_pipeline.tasks.tracking.store import open_store
    from absa_pipeline.tasks.workspace.layout import Workspace

    with open_store(Workspace.open(root)) as store:
        yield Registry(store)


def eventually(condition, seconds=120, pause=0.1):
    """Return the condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(pause)
    return value


def unconnected():
    """The environment of a user who has started no server."""
    others = {name: value for name, value in os.environ.items() if not name.startswith("PREFECT_")}
    # Empty, so that a server in the developer's own Prefect profile is not used either.
    return others | {"PREFECT_API_URL": ""}
