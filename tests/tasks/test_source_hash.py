import os
import subprocess
import sys

import pytest

FILES = {
    "toy/__init__.py": "",
    "toy/stage.py": "def stage():\n    from toy.deep import helper\n",
    "toy/unrelated.py": "",
    "toy/deep/__init__.py": "raise SystemExit('hashing must not import')\n",
    "toy/deep/helper.py": "from .constants import RATE\n",
    "toy/deep/constants.py": "RATE = 1\n",
    "toy/deep/words.txt": "not\n",
}


def hash_in(folder):
    script = "from absa_pipeline.tasks.cache.source_hash import *; print(source_hash('toy.stage'))"
    env = {**os.environ, "PYTHONPATH": str(folder)}
    return subprocess.check_output([sys.executable, "-c", script], env=env)


@pytest.mark.parametrize("edited", [name for name in FILES if name != "toy/__init__.py"])
def test_the_hash_follows_exactly_what_a_stage_can_reach(tmp_path, edited):
    for name, content in FILES.items():
        for copy in ("before", "after"):
            file = tmp_path / copy / name
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(content + "x = 2\n" * (copy == "after" and name == edited))
    same = hash_in(tmp_path / "before") == hash_in(tmp_path / "after")
    assert same == (edited == "toy/unrelated.py")
