"""One Prefect server and one trained workspace, of which tests get copies."""

import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest
import yaml

from absa_pipeline.flows.servers.children import LOOPBACK, answers, free_port, prefect_server
from absa_pipeline.flows.servers.session import NO_TELEMETRY
from absa_pipeline.tasks.environment import environment
from absa_pipeline.tasks.workspace.layout import Workspace
from tests import synthetic
from tests.commands import SETTINGS, SMALL, absa


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    workspace, port = Workspace.open(tmp_path_factory.mktemp("server")), free_port()
    variables = {
        **NO_TELEMETRY,
        "PREFECT_API_URL": f"http://{LOOPBACK}:{port}/api",
        "PREFECT_HOME": str(workspace.prefect),
    }
    own = {**NO_TELEMETRY, "PREFECT__SERVER_EPHEMERAL": "1"}
    with prefect_server(workspace, LOOPBACK, port, own, workspace.log("prefect")) as running:
        running.wait_until(lambda: answers(LOOPBACK, port, "/api/health"))
        with environment(variables):
            yield variables["PREFECT_API_URL"]


@dataclass(frozen=True)
class Trained:
    """`workspace` holds version 1, the champion, and 2, which has praise and blame swapped."""

    folder: Path
    first: dict
    swapped: dict

    def train(self, workspace, *more, aspects="aspects.yaml"):
        return train(self.folder, workspace, *more, aspects=aspects)


def train(folder, workspace, *more, aspects):
    return absa(
        workspace, "train", folder / "reviews.csv", "--aspects", folder / aspects, "--name", "cafe",
        "--eval", folder / "labelled.jsonl", *SMALL, *more,
    )  # fmt: skip


@pytest.fixture(scope="session")
def trained(server, tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    synthetic.write_reviews(folder / "reviews.csv", 1000)
    synthetic.write_aspects(folder / "aspects.yaml")
    synthetic.write_labelled(folder / "labelled.jsonl", 200)
    positive, negative = synthetic.ASPECTS["sentiments"].values()
    swapped = {**synthetic.ASPECTS, "sentiments": {"positive": negative, "negative": positive}}
    (folder / "swapped.yaml").write_text(yaml.safe_dump(swapped, sort_keys=False))
    workspace = folder / "workspace"
    return Trained(
        folder,
        train(folder, workspace, "--out", folder / "model", aspects="aspects.yaml"),
        train(folder, workspace, "--out", folder / "swapped", aspects="swapped.yaml"),
    )


@pytest.fixture
def workspace(trained, tmp_path):
    """The name has characters that addresses treat specially."""
    return shutil.copytree(trained.folder / "workspace", tmp_path / "work space é")


@pytest.fixture
def project(trained, tmp_path):
    (tmp_path / "inbox").mkdir()
    content = {
        "name": "cafe",
        "inbox": "inbox",
        "aspects": str(trained.folder / "aspects.yaml"),
        "settle_seconds": 0,
        "recipe": "paper",
        "threads": 1,
        "settings": SETTINGS,
    }
    (tmp_path / "absa.yaml").write_text(yaml.safe_dump(content))
    return tmp_path / "absa.yaml"
