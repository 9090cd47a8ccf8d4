"""What `best` and `fast` are made of, and what they take. Tiny settings keep these quick."""

import json
import warnings

import pytest

import absa_core as absa
from absa_core.grouping.encoder import ENGLISH_ENCODER
from absa_core.networks import checkpoints
from absa_core.storage.model_folder import CNN, TOKENIZER, TRANSFORMER
from tests import synthetic
from tests.models import TINY, TINY_FAST, opinions, texts

NO_JUDGE = TINY_FAST | {"teachers.judge": ""}
SPANISH = [
    f"{thing} {verdict}, y {ending}."
    for thing in ("La paella estaba", "La sopa estaba", "La comida estaba")
    for verdict in ("riquísima", "fría", "muy salada", "deliciosa")
    for ending in ("el camarero fue muy amable", "tuvimos que esperar mucho")
]
FRENCH = [
    f"{thing} {verdict}, et {ending}."
    for thing in ("L'entrée était", "La viande était", "La soupe était")
    for verdict in ("délicieuse", "froide", "trop salée", "très bonne")
    for ending in ("le serveur était charmant", "nous avons attendu longtemps")
]


def train(reviews, aspects=synthetic.ASPECTS, more=None, **options):
    return absa.train(reviews, aspects, threads=1, settings=NO_JUDGE | (more or {}), **options)


def test_fast_ships_the_cnn_alone(fast):
    assert {CNN, TRANSFORMER, TOKENIZER} & set(fast.manifest["files"]) == {CNN}


def test_the_cascade_hands_its_share_of_sentences_to_the_transformer():
    more = {"cascade.transformer_only_below": 0, "cascade.transformer_share": 0.5}
    more["decode.cnn_weight"] = 0
    reviews = texts(150)
    cascade, transformer = train(reviews, more=more), train(reviews)
    assert CNN in cascade.manifest["files"] and CNN not in transformer.manifest["files"]

    def scores(model):
        table = model.analyze(reviews).to_pandas()
        return table.groupby(["row", "sentence_start"]).aspect_score.max().dropna()

    ours, its = scores(cascade), scores(transformer)
    assert 0.25 < ours.reindex(its.index).eq(its).mean() < 0.75


def test_the_transformer_trains_half_as_long_where_a_cnn_is_trained_too():
    def loss(recipe, examples):
        more = {"student_training.max_epoch_examples": examples}
        return train(texts(60), more=more, recipe=recipe).manifest["metrics"]["fine-tune.loss"]

    assert loss("fast", 96) == loss("best", 48)


def test_the_topics_hint_in_classify_alone():
    plain, hinted = (train(texts(150), more={"combine.hints": it}) for it in (0, 1000))
    words = sorted({word for text in texts(150) for word in text.split()})
    assert plain.classify(words)["aspect"] != hinted.classify(words)["aspect"]
    assert hinted.classify(["wine", "waiter"])["aspect"].to_pylist() == ["drinks", "service"]
    assert plain.analyze(words)["aspect_score"] == hinted.analyze(words)["aspect_score"]


def test_training_fetches_the_encoder_that_a_report_needs(monkeypatch):
    asked, fetch = [], checkpoints.fetch
    monkeypatch.setattr(checkpoints, "fetch", lambda name: asked.append(name) or fetch(name))
    train(texts(20))
    assert ENGLISH_ENCODER in asked


def test_a_description_serves_without_seeds():
    aspects = {
        "food": {"about": "how the dishes taste"},
        "speed": {"about": "how long it takes to be served"},
        "parking": {"about": "finding a place for the car"},
    }
    with warnings.catch_warnings(action="ignore"):  # The reviews never speak of parking.
        model = train(texts(60), {"aspects": aspects})
    found = opinions(model, "It took forever to get our mains.")
    assert [it[:2] for it in found] == [("speed", "negative")]


def test_a_misspelt_seed_is_named_and_the_sentiments_own_seeds_are_not():
    aspects = {"aspects": synthetic.ASPECTS["aspects"] | {"drinks": ["wine", "zorblatini"]}}
    with pytest.warns(UserWarning) as caught:
        train(texts(60), aspects)
    [missing] = [str(it.message) for it in caught if "missing" in str(it.message)]
    assert "zorblatini" in missing


def test_labels_overrule_the_seeds(tmp_path):
    """Here coffee counts as food."""
    rows = [
        {"text": f"The {drink} was {word}.", "aspect": "food", "sentiment": "positive"}
        for drink in ("coffee", "espresso", "latte")
        for word in ("smooth", "rich", "great", "lovely", "perfect")
    ]
    (tmp_path / "labels.jsonl").write_text("\n".join(map(json.dumps, rows)))
    more = {"student_training.min_epoch_steps": 40, "teachers.sample": 150}
    models = [train(texts(60), more=more, labels=it) for it in (None, tmp_path / "labels.jsonl")]
    said = [it.classify(["The coffee was refreshing."])["aspect"][0].as_py() for it in models]
    assert said == ["drinks", "food"]


@pytest.mark.slow
def test_english_seeds_serve_an_export_of_three_languages(tmp_path):
    train([*SPANISH, *FRENCH, *texts(24)]).save(tmp_path)
    model = absa.load(tmp_path)
    assert set(model.languages) == {"en", "es", "fr"}

    reviews = [
        "¡Qué camarero tan antipático nos tocó!",
        "J'ai adoré l'ambiance de cette petite salle.",
        "The dessert tasted wonderful.",
        "Die Bedienung war leider sehr unfreundlich.",
    ]
    rows = model.analyze(reviews).to_pylist()
    assert [(it["language"], it["status"], it["aspect"], it["sentiment"]) for it in rows] == [
        ("es", "ok", "service", "negative"),
        ("fr", "ok", "ambience", "positive"),
        ("en", "ok", "food", "positive"),
        ("de", "other_language", None, None),
    ]
    assert [opinions(model, it)[0][2] for it in reviews[:2]] == ["camarero", "ambiance"]


def test_the_papers_recipe_reads_spanish_given_its_seeds():
    aspects = {
        "aspects": {"comida": ["paella", "sopa"], "servicio": ["camarero", "esperar"]},
        "sentiments": {"positive": ["deliciosa", "amable"], "negative": ["fría", "salada"]},
    }
    reviews = [f"{first} {second}" for first in SPANISH for second in SPANISH[::4]]
    model = absa.train(reviews, aspects, recipe="paper", threads=1, settings=TINY)
    assert model.languages == ["es"]
    assert "fría" in " ".join(model.topic_words("comida", "negative", 1000)).split()
    assert set(model.analyze(SPANISH)["language"].to_pylist()) == {"es"}
