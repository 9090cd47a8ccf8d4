import ast
import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import absa_core as absa
from absa_core.limits import MAX_REVIEW_CHARS
from absa_core.readers.reviews.texts import as_reviews
from absa_core.storage.model_folder import FORMAT_VERSION, MANIFEST, PAPER_FILES, TOPICS, VOCABULARY
from tests.models import texts

ANSWERS = ["sentence", "aspect", "sentiment", "target", "aspect_score", "sentiment_score"]
PIECES = st.sampled_from(
    ["The pizza", " was rude", " waiter ", ". ", "İ", "🍕", "<br>", "-", "\r\n"]
)


@pytest.fixture(params=["paper", "best", "fast"])
def model(request):
    return request.getfixturevalue(request.param)


def answers(table):
    return table.to_pandas().sort_values("row", kind="stable", ignore_index=True)[ANSWERS]


def test_a_review_scores_the_same_alone_in_a_batch_and_in_reverse(model):
    reviews = texts(30, seed=5)
    together = answers(model.analyze(reviews))
    alone = pd.concat([answers(model.analyze([it])) for it in reviews], ignore_index=True)
    backwards = model.analyze(reviews[::-1]).to_pandas()
    backwards = backwards.sort_values("row", ascending=False, kind="stable", ignore_index=True)
    for other in (alone, backwards[ANSWERS]):
        pd.testing.assert_frame_equal(other, together, atol=1e-5, check_dtype=False)


@pytest.mark.parametrize("min_score", [0, 0.6])
def test_a_few_texts_give_the_table_that_their_reviews_give(model, min_score):
    odd = [None, "", "cut \ud83d", "We went on a Tuesday.", "El camarero fue muy amable con todos."]
    reviews = [*texts(5), *odd, *texts(2)]
    expected = model.analyze(as_reviews(reviews), min_score=min_score)
    assert model.analyze(reviews, min_score=min_score).equals(expected, check_metadata=True)


def test_many_rows_on_many_threads_come_back_whole_and_in_order(paper):
    reviews = (texts(500) * 3)[:1025]
    table = paper.analyze(reviews, threads=3)
    assert table["row"].unique().to_pylist() == list(range(1025))
    assert (np.diff(table["row"]) >= 0).all()
    pd.testing.assert_frame_equal(answers(table), answers(paper.analyze(reviews, threads=1)))


@settings(max_examples=60)
@given(st.lists(st.lists(PIECES | st.text(max_size=6), max_size=8).map("".join), max_size=4))
def test_any_text_keeps_its_row_and_its_offsets(paper, best, reviews):
    for model in (paper, best):
        check_rows_and_offsets(model, reviews)


def check_rows_and_offsets(model, reviews):
    rows = model.analyze(reviews).to_pylist()
    assert [row["row"] for row in rows] == sorted(row["row"] for row in rows)
    assert {row["row"] for row in rows} == set(range(len(reviews)))
    for row in rows:
        for name in ("sentence", "target", "opinion"):
            if row[name] is not None:
                assert reviews[row["row"]][row[f"{name}_start"] : row[f"{name}_end"]] == row[name]
    assert len(model.classify(reviews)) == len(reviews)


def test_a_review_past_the_limit_says_so(paper):
    assert paper.analyze(["a " * MAX_REVIEW_CHARS])["status"].to_pylist() == ["too_long"]


def test_min_score_drops_the_doubtful_opinions_and_no_review(paper):
    everything = paper.analyze(texts(50)).to_pandas()
    least = everything[["aspect_score", "sentiment_score"]].min(axis=1)
    sure = paper.analyze(texts(50), min_score=float(least.median())).to_pandas()
    assert sure.aspect.count() == (least >= least.median()).sum() < everything.aspect.count()
    assert set(sure.row) == set(range(50))


def test_a_saved_model_gives_the_same_in_a_process_without_torch(best, tmp_path):
    best.save(tmp_path / "model")
    code = (
        "import sys, absa_core; sys.modules.update(torch=None, transformers=None);"
        "print(absa_core.load('model').analyze(sys.argv[1:]).to_pylist())"
    )
    printed = subprocess.check_output([sys.executable, "-c", code, *texts(3)], cwd=tmp_path)
    assert ast.literal_eval(printed.decode()) == best.analyze(texts(3)).to_pylist()


@pytest.mark.parametrize("name", [MANIFEST, TOPICS, VOCABULARY, *PAPER_FILES])
def test_a_file_that_is_cut_off_or_gone_is_named(paper, tmp_path, name):
    paper.save(tmp_path)
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:-20])
    with pytest.raises(absa.InputError, match=f"{name} is cut off"):
        absa.load(tmp_path)
    (tmp_path / name).unlink()
    with pytest.raises(absa.InputError, match=name):
        absa.load(tmp_path)


@pytest.mark.parametrize(
    ("change", "message"),
    [({"format_version": FORMAT_VERSION + 1}, "Upgrade absa"), ({"seed": 9}, "was altered")],
)
def test_a_newer_or_altered_manifest_is_refused(paper, tmp_path, change, message):
    paper.save(tmp_path)
    (tmp_path / MANIFEST).write_text(json.dumps(paper.manifest | change))
    with pytest.raises(absa.InputError, match=message):
        absa.load(tmp_path)


def test_saving_never_replaces_other_files(paper, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(absa.InputError, match=r"notes\.txt"):
        paper.save(tmp_path)
    assert (tmp_path / "notes.txt").read_text() == "mine"
