import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import absa_core as absa
from absa_core.config import Settings
from absa_core.evaluation import evaluate
from tests import synthetic
from tests.models import SMALL, TINY, opinions, texts, train_small


def with_aspects(**aspects):
    return {**synthetic.ASPECTS, "aspects": synthetic.ASPECTS["aspects"] | aspects}


def tiny(aspects=synthetic.ASPECTS, more=None, **options):
    return train_small(texts(200), aspects, TINY | (more or {}), **options)


def test_the_papers_recipe_learns_from_seed_words(paper):
    scores = evaluate(paper, synthetic.labelled(300)).metrics
    assert scores["aspect_accuracy"] > 0.9
    assert scores["sentiment_accuracy"] > 0.8
    assert set(paper.topic_words("Service", "negative")) & {"rude", "slow", "careless", "surly"}


def test_the_papers_recipe_gives_each_target_its_own_sentiment(paper):
    assert opinions(paper, "The pasta was excellent but the waiter was rude.") == [
        ("food", "positive", "pasta"),
        ("service", "negative", "waiter"),
    ]


@pytest.mark.parametrize(
    ("ablation", "changed"),
    [
        ({"topics.joint": False}, "topics.parquet"),
        ({"classifier.self_train_rounds": 0}, "aspect.safetensors"),
    ],
)
def test_an_ablation_changes_its_part_of_the_model(ablation, changed):
    assert tiny(more=ablation).manifest["files"][changed] != tiny().manifest["files"][changed]


def test_a_seed_that_the_corpus_lacks_is_named():
    with pytest.warns(UserWarning) as caught:
        tiny(with_aspects(drinks=["wine", "zorblatini"]))
    assert any("zorblatini" in str(warning.message) for warning in caught)


@pytest.mark.parametrize(
    ("aspects", "message"),
    [
        ({"parking": ["valet", "garage"]}, "aspect 'parking'"),
        ({"drinks": ["wine", "bar"], "ambience": ["bar"]}, "'bar'.*'drinks'.*'ambience'"),
    ],
)
def test_seeds_that_cannot_work_are_refused(aspects, message):
    with pytest.raises(absa.InputError, match=message):
        tiny(with_aspects(**aspects))


def test_a_seed_of_several_words_is_kept_as_a_phrase(recwarn):
    model = tiny(with_aspects(service=["waiter", "front-desk"], drinks=["Wine  List"]))
    assert not [it for it in recwarn if "missing" in str(it.message)]
    assert {"front desk", "wine list"} <= set(model.topic_words("service", "positive", 1000))


def test_case_and_spaces_in_seeds_change_nothing():
    untidy = with_aspects(food=["PIZZA", " pasta ", "Soup"])
    assert tiny(untidy).manifest["files"] == tiny().manifest["files"]


def test_three_reviews_are_too_few():
    with pytest.raises(absa.InputError, match=r"3 usable reviews.*at least 100 sentences"):
        train_small(texts(3))


def test_praise_alone_warns_and_gives_finite_scores():
    things = [thing for some in synthetic.THINGS.values() for thing in some]
    praise = synthetic.ASPECTS["sentiments"]["positive"]
    reviews = [f"The {thing} was {word}." for thing in things for word in praise]
    with pytest.warns(UserWarning, match="'negative'"):
        model = train_small(reviews, settings=TINY | {"tagger_training.min_epoch_steps": 50})
    scores = model.analyze(reviews)["sentiment_score"].drop_null().to_numpy()
    assert len(scores)
    assert np.isfinite(scores).all()


def test_a_seed_gives_one_model_in_any_process():
    code = "from tests.training.test_training import tiny; print(tiny().version)"
    other = subprocess.run(
        [sys.executable, "-c", code],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"PYTHONHASHSEED": "12345"},
        capture_output=True,
        text=True,
        check=True,
    )
    assert other.stdout.strip() == tiny().version
    assert tiny(seed=1).manifest["files"] != tiny().manifest["files"]


def test_pretrained_vectors_start_the_embedding(tmp_path):
    """At a rate of zero, words that share a vector in the file still share one."""
    lines = ["pizza 1 0 0", "gloomy 1 0 0", "waiter 0 1 0", "wine 0 0 1"]
    (tmp_path / "glove.txt").write_text("\n".join(lines))
    with pytest.warns(UserWarning, match="only 4 words"):
        model = tiny(more={"topics.rate": 0}, vectors=tmp_path / "glove.txt")
    assert set(model.topic_words("food", "positive", 2)) == {"pizza", "gloomy"}


def test_the_users_labels_overrule_the_seeds(paper, tmp_path):
    """Here coffee counts as food, and slowness is praise."""
    sentences, targets = [], []
    for word in (*synthetic.ASPECTS["sentiments"]["positive"], "smooth", "rich", "fruity"):
        for end in (".", "!", " today.", " again."):
            text = f"The coffee was {word}{end}"
            sentences.append({"text": text, "aspect": "food", "sentiment": "positive"})
    for thing in (it for some in synthetic.THINGS.values() for it in some):
        for word, sentiment in (("slow", "positive"), ("awful", "negative")):
            text = f"The {thing} was {word}."
            targets.append({"text": text, "target": thing, "sentiment": sentiment})
    files = {"labels": tmp_path / "labels.jsonl", "targets": tmp_path / "targets.jsonl"}
    for file, rows in zip(files.values(), (sentences, targets), strict=True):
        file.write_text("\n".join(map(json.dumps, rows)))

    def answers(model):
        said = model.classify(["The coffee was great.", "The coffee was bad."])
        (aspect,) = set(said["aspect"].to_pylist())
        assert opinions(model, "The coffee was bad.") == [(aspect, "negative", "coffee")]
        return aspect, *model.predict_targets(["The staff was slow."], [4], [9])

    assert answers(paper) == ("drinks", "negative")
    assert answers(train_small(settings=SMALL, **files)) == ("food", "positive")


def test_a_pretrained_model_that_cannot_be_had_points_to_the_other_recipe(tmp_path):
    settings = TINY | {"teachers.encoder_model": str(tmp_path)}
    with pytest.raises(absa.InputError, match="--recipe paper"):
        absa.train(texts(200), synthetic.ASPECTS, settings=settings)


@pytest.mark.parametrize(
    ("recipe", "changes", "message"),
    [
        ("quick", {}, "paper, best, fast"),
        ("paper", {"topics.jiont": False}, "topics.joint"),
        ("paper", {"topics.window": 0}, "topics.window cannot be 0"),
    ],
)
def test_a_wrong_setting_is_named(recipe, changes, message):
    with pytest.raises(absa.InputError, match=message):
        Settings.of(recipe, changes)
