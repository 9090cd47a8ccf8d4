"""Store a tiny model, workspace and output of the bundled sample, as this version writes them.

    python -m tests.released.make tests/released/format-N.tar.xz
    python -m tests.released.make tests/released/format-N-RECIPE.tar.xz RECIPE

The second stores only a model of that recipe, and its opinions. The texts are model-written, and
the corrections are the model's own answers.
"""

import csv
import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import pyarrow.parquet as pq
import yaml

import absa_core
from absa_core import sample

TINY = {"topics.dimensions": 16, "attention.rank": 8, "tagger.maps": 16, "classifier.maps": 8}
_SCHEDULES = ("pretrain", "self_train", "tagger_training", "weak_training")
QUICK = TINY | {"topics.min_epoch_tokens": 0} | {f"{it}.min_epoch_steps": 5 for it in _SCHEDULES}


def absa(folder, *arguments):
    command = [sys.executable, "-m", "absa_pipeline.flows", *map(str, arguments), "--json"]
    done = subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE)
    return json.loads(done.stdout)


def make_model(folder, recipe):
    (folder / "inbox").mkdir()
    shutil.copy(sample.REVIEWS, folder / "inbox")
    reviews = absa_core.read_reviews(folder / "inbox")
    small = {"teach.encoder_dimensions": 8, "attention.convolution_maps": 16}
    model = absa_core.train(reviews, sample.ASPECTS, recipe=recipe, settings=TINY | small)
    model.save(folder / "model")
    pq.write_table(model.analyze(reviews), folder / "opinions.parquet")


def make(folder):
    (folder / "inbox").mkdir()
    shutil.copy(sample.REVIEWS, folder / "inbox")
    shutil.copy(sample.ASPECTS, folder)
    project = {"name": "cafe", "inbox": "inbox", "aspects": "aspects.yaml", "by": "branch"}
    (folder / "absa.yaml").write_text(yaml.safe_dump(project | {"settle_seconds": 0}))

    settings = (f"--set={name}={value}" for name, value in TINY.items())
    given = ["--aspects=aspects.yaml", "--name=cafe", "--recipe=paper", "--threads=1"]
    absa(folder, "train", "inbox", *given, "--out=model", *settings)
    absa(folder, "analyze", "inbox", "--model=model", "--out=opinions.parquet")
    absa(folder, "audit", "opinions.parquet", "--out=audit.csv", "--measure=3", "--teach=3")
    with (folder / "audit.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [row | {"correct": "yes"} for row in csv.DictReader(file)]
    with (folder / "audit.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    absa(folder, "audit", "--keep=audit.csv", "--name=cafe")
    absa(folder, "forget", "R22308")
    absa(folder, "score")
    absa(folder, "clean", "--all")
    for disposable in ("prefect", "logs", "locks"):
        shutil.rmtree(folder / "absa-workspace" / disposable, ignore_errors=True)
    # Nothing reads a page back, and its charting library is larger than all the rest.
    for page in list(folder.rglob("report.html")):
        page.unlink()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        if len(sys.argv) > 2:
            make_model(Path(scratch), sys.argv[2])
        else:
            make(Path(scratch))
        with tarfile.open(sys.argv[1], "x:xz") as archive:
            archive.add(scratch, ".")
