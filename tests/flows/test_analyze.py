import pandas as pd
import pyarrow.parquet as pq
import pytest

import absa_core
from absa_core.audit.corrections import Corrections
from absa_core.inference import stage as scoring
from absa_core.readers.labels.audit_sheet import Checked
from absa_core.records import Label
from absa_core.storage.schemas import read_provenance
from absa_pipeline.flows.cli import main
from tests import synthetic
from tests.commands import absa, recomputed, registry_of, write_export

CHAMPION = "models:/cafe@champion"


def analyze(workspace, reviews, *more, model=CHAMPION, status=0):
    out = reviews.with_name("opinions.parquet")
    return absa(workspace, "analyze", reviews, "--model", model, "--out", out, *more, status=status)


def test_shards_and_batches_give_the_librarys_table(trained, workspace, tmp_path, monkeypatch):
    monkeypatch.setattr(scoring, "SHARD_REVIEWS", 400)
    monkeypatch.setattr(scoring, "BATCH_REVIEWS", 128)
    rows = synthetic.reviews(1025, seed=3)
    rows[500]["text"], rows[900]["text"] = "", rows[0]["text"]
    reviews = write_export(tmp_path / "new.csv", rows)
    result = analyze(workspace, reviews)

    table = pq.read_table(result["out"])
    expected = absa_core.load(trained.folder / "model").analyze(absa_core.read_reviews(reviews))
    pd.testing.assert_frame_equal(table.to_pandas(), expected.to_pandas(), atol=1e-5)
    counted = table.to_pandas().query("duplicate_of.isna() and aspect == 'food'")
    assert result["opinions"]["food"]["negative"] == (counted.sentiment == "negative").sum() > 0
    assert (result["reviews"], result["statuses"]["empty"], result["warnings"]) == (1025, 1, [])

    provenance = read_provenance(table.schema)
    assert (provenance["model"], provenance["inputs"]) == ("models:/cafe/1", ["new.csv"])
    assert provenance["evaluation"]["scores"] == trained.first["scores"]
    assert recomputed(analyze(workspace, reviews)) == []


def test_reviews_of_another_kind_warn_of_drift(workspace, tmp_path):
    texts = [f"The firmware of this router keeps crashing after update {n}." for n in range(400)]
    result = analyze(workspace, write_export(tmp_path / "new.csv", [{"text": t} for t in texts]))
    assert any("unknown to the model" in it for it in result["warnings"])
    with registry_of(workspace) as registry:
        metrics = registry.store.client.get_run(result["mlflow_run"]).data.metrics
    assert metrics["drift.unknown_word_rate"] > metrics["drift.training.unknown_word_rate"] + 0.3
    assert {"drift.no_aspect_share", "drift.aspect_mix.food"} <= metrics.keys()


def test_corrections_apply_without_scoring_again(workspace, tmp_path):
    reviews = write_export(tmp_path / "new.csv", [{"text": "The pizza was great."}])
    analyze(workspace, reviews)
    checked = Checked("teach", "The pizza was great.", (Label("drinks", "negative"),), "r")
    Corrections(workspace / "corrections" / "cafe").keep([checked])
    result = analyze(workspace, reviews)
    assert (recomputed(result), result["opinions"]["drinks"]["negative"]) == ([], 1)


def test_damaged_rows_are_listed_beside_the_output(trained, workspace, tmp_path, capsys):
    reviews = tmp_path / "new.jsonl"
    reviews.write_text('{"text": "Great pizza."}\n{"text": "cut\n{"text": "Rude waiter."}\n')
    arguments = [reviews, "--model", trained.folder / "model", "--out", tmp_path / "out.csv"]
    assert main(["analyze", *map(str, arguments), "--workspace", str(workspace)]) == 0
    assert pd.read_csv(tmp_path / "out.rejects.csv").line.tolist() == [2]
    assert "1 damaged" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("model", "named"), [("models:/tea@champion", "cafe"), ("models:/cafe/7", "@champion")]
)
def test_an_unknown_model_is_refused_with_those_there_are(workspace, tmp_path, model, named):
    reviews = synthetic.write_reviews(tmp_path / "new.csv", 3)
    assert named in analyze(workspace, reviews, model=model, status=2)["error"]
    assert not (tmp_path / "opinions.parquet").exists()


def test_evaluate_scores_a_version_and_stores_the_scores(workspace, tmp_path, capsys):
    labelled = synthetic.write_labelled(tmp_path / "opinions.jsonl", 60, kind="opinions")
    result = absa(workspace, "evaluate", labelled, "--model", CHAMPION)
    assert (result["kind"], result["count"]) == ("opinions", 60)
    assert absa(workspace, "models", "list", "cafe")["models"][0]["scores"] == result["scores"]
    capsys.readouterr()
    assert (
        main(["evaluate", str(labelled), "--model", CHAMPION, "--workspace", str(workspace)]) == 0
    )
    out, err = capsys.readouterr()
    assert "F1 of aspect and sentiment" in out
    assert "finished evaluate (cached)" in err
