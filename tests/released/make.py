"""Store a tiny model, workspace and output of the bundled sample, as this version writes them.

    python -m tests.released.make tests/released/format-N.tar.xz

The texts are model-written, and the corrections are the model's own answers.
"""

import csv
import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import yaml

from absa_core import sample

TINY = {"topics.dimensions": 16, "attention.rank": 8, "tagger.maps": 16, "classifier.maps": 8}


def make(folder):
    def absa(*arguments):
        command = [sys.executable, "-m", "absa_pipeline.flows", *arguments, "--json"]
        done = subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE)
        return json.loads(done.stdout)

    (folder / "inbox").mkdir()
    shutil.copy(sample.REVIEWS, folder / "inbox")
    shutil.copy(sample.ASPECTS, folder)
    project = {"name": "cafe", "inbox": "inbox", "aspects": "aspects.yaml", "by": "branch"}
    (folder / "absa.yaml").write_text(yaml.safe_dump(project | {"settle_seconds": 0}))

    settings = (f"--set={name}={value}" for name, value in TINY.items())
    given = ["--aspects=aspects.yaml", "--name=cafe", "--recipe=paper", "--threads=1"]
    absa("train", "inbox", *given, "--out=model", *settings)
    absa("analyze", "inbox", "--model=model", "--out=opinions.parquet")
    absa("audit", "opinions.parquet", "--out=audit.csv", "--measure=3", "--teach=3")
    with (folder / "audit.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [row | {"correct": "yes"} for row in csv.DictReader(file)]
    with (folder / "audit.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    absa("audit", "--keep=audit.csv", "--name=cafe")
    absa("forget", "R22308")
    absa("score")
    absa("clean", "--all")
    for disposable in ("prefect", "logs", "locks"):
        shutil.rmtree(folder / "absa-workspace" / disposable, ignore_errors=True)
    # Nothing reads a page back, and its charting library is larger than all the rest.
    for page in list(folder.rglob("report.html")):
        page.unlink()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        make(Path(scratch))
        with tarfile.open(sys.argv[1], "x:xz") as archive:
            archive.add(scratch, ".")
