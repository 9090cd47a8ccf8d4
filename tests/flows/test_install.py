"""The project as users install it, away from the checkout."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.commands import SETTINGS, unconnected

ROOT = Path(__file__).parents[2]

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not (ROOT / ".git").exists(), reason="installs the last commit"),
]


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def wheel(folder):
    run("git", "clone", "-q", ROOT, folder / "source")
    run(sys.executable, "-m", "build", folder / "source", "--outdir", folder)
    return next(folder.glob("*.whl"))


def git_url(folder):
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_install_runs_the_demo_and_takes_no_common_name(source, tmp_path):
    site = tmp_path / "site"
    run(sys.executable, "-m", "pip", "install", "--no-deps", "--target", site, source(tmp_path))
    packages = {it.name for it in site.iterdir() if it.suffix != ".dist-info"}
    assert packages == {"absa_core", "absa_pipeline", "bin"}

    away = {"cwd": tmp_path, "env": unconnected() | {"PYTHONPATH": os.fspath(site)}}
    script = "import absa_core as a, absa_pipeline.flows as b; print(a.__file__, b.__file__)"
    assert run(sys.executable, "-c", script, **away).count(str(site)) == 2
    settings = (f"--set={name}={value}" for name, value in SETTINGS.items())
    result = json.loads(
        run(site / "bin/absa", "demo", "--recipe=paper", "--json", *settings, **away)
    )
    assert result["analyze"]["reviews"] == 790
    assert "service" in Path(result["report"]).read_text()
