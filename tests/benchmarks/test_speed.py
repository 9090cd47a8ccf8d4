"""The speed benchmarks run and report what they should. No test here asserts a speed."""

import json

import pytest

from absa_core.benchmarks.plan import BenchmarkSet
from absa_core.benchmarks.speed import languages, train_time
from absa_core.benchmarks.speed.timing import isolated
from absa_core.config import RECIPES
from absa_pipeline.flows.cli import main
from tests.models import TINY_FAST


def test_peak_memory_is_that_of_the_isolated_work():
    _, idle = isolated(len, "")
    _, busy = isolated(exec, "b'x' * 2**28")
    assert 200 < busy - idle < 300


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "ours", "peers"),
    [
        ("embed", ["embed"], ["gensim"]),
        ("paper", ["embed", "paper, without targets", "paper"], ["gensim"] * 3),
        ("best", ["best", "best, after a seed edit"], ["gensim"] * 2),
        ("scale", ["paper, corpus x 10"], ["paper, corpus x 1"]),
        ("epoch", ["co-attention"], ["TD-LSTM"]),
        ("convergence", ["co-attention"] * 2, ["TD-LSTM", "RAM"]),
        ("analyze", ["analyze"] * 2, ["float32", "fastest"]),
        ("french", ["best, other", "analyze, French"], ["gensim", "analyze, English"]),
    ],
)
def test_each_figure_is_a_ratio_to_its_peer(data, capsys, monkeypatch, name, ours, peers):
    if name in ("best", "analyze", "french"):
        # A small training, in this process, since another would not see the changed recipe.
        monkeypatch.setitem(RECIPES, "best", RECIPES["best"] | TINY_FAST)
        monkeypatch.setattr(train_time, "isolated", lambda work, *a, **k: (work(*a, **k), 1.0))
        monkeypatch.setattr(languages, "FRENCH", BenchmarkSet("other", (), corpus="restaurant"))
    if "gensim" in peers:
        pytest.importorskip("gensim")
    assert main(["benchmark", "--data", str(data), "--speed", name, "--seeds", "1", "--json"]) == 0
    rows = json.loads(capsys.readouterr().out)["speed"]
    assert [row["name"] for row in rows] == ours
    for row, peer in zip(rows, peers, strict=True):
        assert peer in row["peer"]["name"]
        assert row["times_as_fast"] == pytest.approx(row["peer"]["seconds"] / row["seconds"])
    if name == "best":
        first, edited = (set(row["details_by_round"][0]) for row in rows)
        assert first - edited == {"ingest", "tokenize", "phrases", "sample", "encode"}
