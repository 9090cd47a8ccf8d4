"""Models, workspaces and outputs that a release wrote still open, and mean the same."""

import pandas as pd
import pytest

import absa_core
from absa_core.audit.corrections import Corrections
from tests.commands import absa, read_table, write_export
from tests.released import unpack


@pytest.fixture
def stored(tmp_path):
    return unpack("format-1", tmp_path)


@pytest.mark.parametrize("name", ["format-1", "format-1-best"])
def test_a_stored_model_gives_the_opinions_that_it_gave(name, tmp_path):
    stored = unpack(name, tmp_path)
    model = absa_core.load(stored / "model")
    now = model.analyze(absa_core.read_reviews(stored / "inbox")).to_pandas()
    then = pd.read_parquet(stored / "opinions.parquet")
    assert set(then.model_version) == {model.version}

    columns = ["review_id", "sentence_start", "aspect", "sentiment", "target_start", "target_end"]
    now, then = (set(it[columns].dropna().itertuples(index=False)) for it in (now, then))
    # Another processor may round a borderline score the other way.
    assert len(now ^ then) < 0.01 * len(then)


def test_stored_opinions_still_make_a_report(stored):
    summary = absa_core.write_report(stored / "opinions.parquet", stored / "r.html", by="branch")
    assert summary.coverage.reviews.sum() == 790
    assert {"food", "service"} <= set(summary.aspects.aspect)


def test_a_stored_workspace_goes_on_from_where_it_was(stored, server):
    workspace = stored / "absa-workspace"
    current = workspace / "datasets" / "cafe" / "current"
    before = read_table(current / "reviews").review_id.tolist()
    assert len(before) == 789  # One was forgotten, and is still in the inbox.
    assert len(Corrections(workspace / "corrections" / "cafe").read()) == 6

    [version] = absa(workspace, "models", "list")["models"]
    assert version["aliases"] == ["champion"]
    assert version["model_version"] == absa_core.load(stored / "model").version

    write_export(stored / "inbox" / "new.csv", [{"id": "new", "text": "The waiter was rude."}])
    assert absa(workspace, "score", stored / "absa.yaml")["scored"]["reviews"] == 1
    assert read_table(current / "reviews").review_id.tolist() == [*before, "new"]
