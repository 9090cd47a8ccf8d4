import os
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from absa_core.teaching.language_model.address import KEY_VARIABLE
from absa_core.teaching.table import LABELS_FILE, by_sentence
from tests import synthetic
from tests.commands import absa, recomputed
from tests.models import TINY_FAST
from tests.teaching.stand_in import answer, failure, stand_in

KEY = "key-for-this-test"
OWN = "The parking lot was awful."


@pytest.mark.slow
def test_a_language_model_and_a_table_teach_a_training(server, tmp_path, monkeypatch):
    monkeypatch.setenv(KEY_VARIABLE, KEY)
    workspace, reviews = tmp_path / "workspace", synthetic.write_reviews(tmp_path / "a.csv", 150)
    (table := tmp_path / "own.csv").write_text(
        f"sentence,aspect,sentiment\n{OWN},ambience,negative"
    )
    odd = answer(("", "", "drinks", "neutral"))
    replies = [failure(400, f"bad {KEY}")]
    with stand_in(lambda _: replies.pop() if replies else odd) as model:
        asked = {"url": model.url, "model": "m", "sentences": 5}
        settings = TINY_FAST | {f"language_model.{name}": it for name, it in asked.items()}
        command = [
            *("train", reviews, "--aspects", synthetic.write_aspects(tmp_path / "aspects.yaml")),
            *("--recipe=fast", "--threads=1", "--teacher", table),
            *(f"--set={name}={value}" for name, value in settings.items()),
        ]
        first = absa(workspace, *command)
        assert any("labelled 4 of 5 sentences" in it for it in first["warnings"])
        absa(workspace, *command)
        assert model.sentences[5:] == model.sentences[:1]
        assert set(recomputed(absa(workspace, *command))) <= {"language-model"}
        absa(workspace, "analyze", reviews, "--model", first["uri"], "--out", tmp_path / "o.csv")
        assert len(model.sentences) == 6

    file = max(workspace.glob(f"cache/combine-*/**/{LABELS_FILE}"), key=os.path.getmtime)
    labels = by_sentence(pq.read_table(file))
    said = {
        text: [(it["aspect"], it["neutral"]) for it in labels[text] if it["aspect"]]
        for text in [*model.sentences, OWN]
    }
    assert said == {text: [("drinks", 1)] for text in model.sentences} | {OWN: [("ambience", 0)]}

    kept = [it for root in (workspace, Path(os.environ["PREFECT_HOME"])) for it in root.rglob("*")]
    assert not [it for it in kept if it.is_file() and KEY.encode() in it.read_bytes()]

    ids = [it["id"] for it in synthetic.reviews(150) if model.sentences[0] in it["text"]]
    answers = workspace / "language-model-answers.sqlite"
    assert any(it.encode() in answers.read_bytes() for it in ids)
    absa(workspace, "forget", *ids)
    assert not any(it.encode() in answers.read_bytes() for it in ids)
