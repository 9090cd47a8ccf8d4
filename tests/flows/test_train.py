import json
import shutil
import subprocess
import sys
from pathlib import Path

import httpx
import pyarrow.parquet as pq

import absa_core
from absa_pipeline.flows.cli import main
from tests import synthetic
from tests.commands import SMALL, absa, eventually, recomputed, registry_of


def test_the_first_model_is_champion_and_has_learnt(trained):
    first = trained.first
    assert (first["uri"], first["aliases"]) == ("models:/cafe/1", ["champion"])
    assert first["scores"]["aspect_accuracy"]["value"] > 0.8
    assert absa_core.load(first["out"]).version == first["model_version"]
    names = [stage["name"] for stage in first["stages"]]
    assert recomputed(first) == names
    assert names[:3] == ["ingest", "tokenize", "phrases"]
    assert names[-3:] == ["package", "evaluate", "register"]


def test_a_seed_edit_redoes_embed_and_nothing_before_it(trained):
    again = recomputed(trained.swapped)
    assert {"embed", "teach", "pretrain", "package"} <= set(again)
    assert not {"ingest", "tokenize", "phrases"} & set(again)


def test_a_rerun_recomputes_and_registers_nothing_yet_is_logged_whole(trained, workspace, capsys):
    again = trained.train(workspace)
    assert (recomputed(again), again["version"], again["new_version"]) == ([], 1, False)
    lines = capsys.readouterr().err.splitlines()
    finished = [f"finished {stage['name']} (cached)" for stage in again["stages"]]
    assert [it for it in lines if it.startswith("finished")] == finished
    assert "started embed" not in lines

    with registry_of(workspace) as registry:
        client = registry.store.client
        assert len(registry.versions("cafe")) == 2
        first, second = (client.get_run(it["mlflow_run"]) for it in (trained.first, again))
        files = {it.path for it in client.list_artifacts(again["mlflow_run"])}
        curve = client.get_metric_history(again["mlflow_run"], "embed.local_loss")
    assert (first.info.status, second.info.status) == ("FINISHED", "FINISHED")
    assert second.data.params == first.data.params
    assert second.data.params["settings.topics.joint"] == "True"
    assert second.data.metrics.keys() == first.data.metrics.keys()
    assert second.data.metrics["embed.seconds"] == first.data.metrics["embed.seconds"] > 0
    assert "evaluate.aspect_accuracy" in second.data.metrics
    assert len(curve) > 1
    assert files == {"topic-words.json", "topics-pca.png"}


def test_the_prefect_run_shows_progress_and_results(trained, server):
    def post(path, **body):
        return httpx.post(f"{server}/{path}/filter", json=body).json()

    with registry_of(trained.folder / "workspace") as registry:
        tags = registry.store.client.get_run(trained.first["mlflow_run"]).data.tags
    mine = {"flow_runs": {"id": {"any_": [tags["prefect_run"]]}}}
    shown = {(it["type"], it["description"]) for it in post("artifacts", **mine)}
    assert {("progress", "embed"), ("table", "Topic words"), ("markdown", "Summary")} <= shown
    eventually(
        lambda: {"embed", "register cafe"} <= {it["name"] for it in post("task_runs", **mine)}
    )
    logs = {"logs": {"flow_run_id": {"any_": [tags["prefect_run"]]}}}
    eventually(lambda: "started embed" in {it["message"] for it in post("logs", **logs)})


def test_people_get_opinions_scores_and_places(trained, workspace, capsys):
    folder = trained.folder
    arguments = [folder / "reviews.csv", "--aspects", folder / "swapped.yaml", "--name", "cafe"]
    arguments += [*SMALL, "--eval", folder / "labelled.jsonl", "--workspace", workspace]
    assert main(["train", *map(str, arguments)]) == 0
    out = capsys.readouterr().out
    for example in trained.swapped["examples"]["food"]:
        assert example["sentence"] in (folder / "reviews.csv").read_text()
    assert f"+ {trained.swapped['examples']['food'][0]['sentence']}" in out
    for part in ("F1 of aspect and sentiment", "absa models promote cafe 2", str(workspace)):
        assert part in out


def test_too_little_text_is_refused_and_registers_nothing(trained, workspace, tmp_path):
    few = synthetic.write_reviews(tmp_path / "few.csv", 3)
    arguments = ["--aspects", trained.folder / "aspects.yaml", "--name", "few", *SMALL]
    absa(workspace, "train", few, *arguments, "--out", tmp_path / "model", status=2)
    assert not (tmp_path / "model").exists()
    assert {it["name"] for it in absa(workspace, "models", "list")["models"]} == {"cafe"}


def test_the_pyfunc_of_a_moved_workspace_gives_the_same_opinions(trained, workspace, tmp_path):
    # Models that were made in `workspace`, and exist nowhere else.
    absa(workspace, "models", "register", trained.folder / "model", "--name", "moved")
    moved = Path(shutil.move(workspace, tmp_path / "moved"))
    absa(moved, "models", "list")
    texts = [*(row["text"] for row in synthetic.reviews(5, seed=9)), None]
    script = """
import json, sys, mlflow, pandas as pd
mlflow.set_tracking_uri(sys.argv[1])
model = mlflow.pyfunc.load_model("models:/moved@champion")
assert model.metadata.signature.inputs.input_names()[0] == "text"
model.predict(pd.DataFrame({"text": json.loads(sys.argv[2])})).to_parquet("out.parquet")
"""
    uri = f"sqlite:///{moved}/mlflow/mlflow.db"
    subprocess.run([sys.executable, "-c", script, uri, json.dumps(texts)], cwd=tmp_path, check=True)
    expected = absa_core.load(trained.folder / "model").analyze(texts)
    assert pq.read_table(tmp_path / "out.parquet").to_pylist() == expected.to_pylist()


def test_nothing_in_the_workspace_is_a_pickle(trained):
    files = [it for it in (trained.folder / "workspace").rglob("*") if it.is_file()]
    assert not [it for it in files if it.suffix in (".pkl", ".pickle", ".pt")]
    records = [json.loads(it.read_bytes()) for it in files if it.name == "prefect.json"]
    assert {it["metadata"]["serializer"]["type"] for it in records} == {"json"}


def test_clean_keeps_what_the_champion_and_challenger_were_made_from(trained, workspace):
    reviews = trained.folder / "reviews.csv"
    scoring = ["analyze", reviews, "--model", "models:/cafe", "--out", workspace / "out.parquet"]
    absa(workspace, *scoring)
    assert absa(workspace, "clean")["bytes"] > 0
    assert not list(workspace.glob("cache/analyze-*"))
    assert recomputed(trained.train(workspace)) == []
    absa(workspace, "clean", "--all")
    assert not list(workspace.glob("cache/*"))
    assert absa(workspace, *scoring)["reviews"] == 1000
