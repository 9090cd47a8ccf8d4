import json
from dataclasses import replace
from pathlib import Path

import pytest

from absa_core.benchmarks import plots
from absa_core.benchmarks.outcome import Outcome
from absa_core.benchmarks.plan import plan
from absa_core.benchmarks.results import Results
from absa_core.benchmarks.tables import tables
from absa_pipeline.flows.cli import main


def test_only_narrows_each_kind_that_it_names():
    trials = plan(["tdlstm", "cossim", "BERT", "laptop"], seeds=2)
    assert [(it.title, it.tasks) for it in trials] == [
        ("CosSim on laptop, seed 0", ("aspect", "sentiment")),
        ("CosSim on laptop, seed 1", ("aspect", "sentiment")),
        ("BERT on laptop, seed 0", ("aspect", "sentiment")),
        ("TD-LSTM on laptop, seed 0", ("target",)),
        ("TD-LSTM on laptop, seed 1", ("target",)),
    ]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--only", "CosSim,LSTM"], "'LSTM'"),
        (["--only", "SVM,aspect"], "No benchmark fits"),
        (["--seeds", "0"], "1 or more"),
        (["--model", "."], "--speed analyze"),
        (["--data", "nowhere"], "nowhere"),
        (["--speed", "analyze"], "more-reviews.parquet"),
    ],
)
def test_a_mistake_is_named_before_anything_starts(tmp_path, capsys, arguments, said):
    workspace = tmp_path / "workspace"
    assert (
        main(["benchmark", "--data", str(tmp_path), "--workspace", str(workspace), *arguments]) == 2
    )
    assert said in capsys.readouterr().err
    assert not workspace.exists()


def test_seeds_become_a_mean_and_a_spread_beside_the_published_figure(tmp_path):
    results = Results()
    for trial in plan(["paper", "aspect", "laptop", "laptop-words"], seeds=3):
        score = 60.0 + 2 * trial.seed
        results.add(trial, "aspect", Outcome({"accuracy": score, "macro_f1": 50.0}, 1000.0))
    results.skip(replace(trial, seed_words=None), "sentiment", "a | b")
    found = results.as_json() | {"topic_words": {}}
    laptop, curve, skipped = (table.markdown() for table in tables(found))
    assert "| paper | 62.0 ± 2.0 | 71.0 | 50.0 ± 0.0 | 1,000 | 3 |" in laptop
    assert curve.count("| paper |") == 5
    assert "published" not in curve
    assert r"| paper | laptop-words | sentiment | a \| b |" in skipped
    plots.draw(found["results"], tmp_path)
    assert {it.name for it in tmp_path.iterdir()} == {"accuracy-speed.png", "seed-words.png"}


@pytest.mark.slow
def test_the_flow_measures_skips_tracks_and_resumes(data, tmp_path, capsys):
    from mlflow import MlflowClient

    def benchmark(only, seeds):
        options = ["--data", str(data), "--workspace", str(tmp_path), "--seeds", str(seeds)]
        assert main(["benchmark", *options, "--only", only, "--threads", "1", "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    first = benchmark("CosSim,SVM,paper,restaurant,twitter", seeds=1)
    rows = {(it["system"], it["task"]): it for it in first["results"]}
    assert set(rows) == {
        *[(system, task) for system in ("CosSim", "paper") for task in ("aspect", "sentiment")],
        *[(system, "target") for system in ("SVM", "paper")],
    }
    assert all(55 < row["accuracy"] <= 100 for row in rows.values())
    assert first["opinions"][0]["aspect_f1"] > 55
    assert [(it["system"], it["dataset"]) for it in first["skipped"]] == [
        ("SVM", "twitter"),
        ("paper", "twitter"),
    ]
    assert "twitter-train.raw" in first["skipped"][0]["reason"]
    written = {Path(file).name: Path(file) for file in first["files"]}
    assert {"accuracy-speed.png", "restaurant-topics-pca.png"} < set(written)
    assert "| food | negative |" in written["results.md"].read_text(encoding="utf-8")

    second = benchmark("SVM,restaurant", seeds=2)
    assert [stage["cached"] for stage in second["stages"]] == [True, False]
    assert second["results"][0]["settings"] == rows["SVM", "target"]["settings"]
    client = MlflowClient(f"sqlite:///{tmp_path}/mlflow/mlflow.db")
    nested = client.search_runs(
        [client.get_run(second["mlflow_run"]).info.experiment_id],
        f"tags.mlflow.parentRunId = '{second['mlflow_run']}'",
    )
    scores = {run.data.params["seed"]: run.data.metrics["target.accuracy"] for run in nested}
    assert set(scores) == {"0", "1"}
    assert scores["0"] == pytest.approx(rows["SVM", "target"]["accuracy"], abs=0.01)
