import json

import pandas as pd
import pytest

from absa_core.audit.drawing import part_of
from absa_core.benchmarks.data import Data
from absa_core.benchmarks.plan import SAMPLES
from absa_core.benchmarks.workbench import LABELS, measure_gains
from absa_core.config import Settings
from absa_core.readers.labels.audit_sheet import sentence_key
from tests import synthetic


@pytest.mark.slow
def test_three_models_share_their_early_stages_and_learn_from_the_teaching_half(tmp_path):
    folder, scratch = tmp_path / SAMPLES[0].corpus, tmp_path / "scratch"
    folder.mkdir()
    pd.DataFrame(synthetic.reviews(800)).to_parquet(folder / "reviews.parquet")
    synthetic.write_aspects(folder / "aspects.yaml")
    for kind in ("sentences", "opinions"):
        synthetic.write_labelled(folder / f"{kind}-dev.jsonl", 600, kind=kind)
    schedules = ("pretrain", "self_train", "tagger_training", "weak_training")
    settings = Settings.of("paper", {f"{name}.min_epoch_steps": 10 for name in schedules})

    rows = list(measure_gains(Data(tmp_path), SAMPLES[0], settings, 1, scratch))

    assert [row["model"] for row in rows] == ["names", "suggested", "labels"]
    assert rows[-1]["aspect_accuracy"] > 60
    runs = [len(list(scratch.glob(f"*/{stage}"))) for stage in ("tokenize", "embed", "package")]
    assert runs == [1, 2, 3]
    (taught,) = scratch.rglob("teach.jsonl")
    texts = [json.loads(line)["text"] for line in taught.read_text().splitlines()]
    assert [part_of(sentence_key(text)) for text in texts] == ["teach"] * LABELS
