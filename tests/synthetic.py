"""Seeded restaurant reviews from a small grammar, with their labels.

Each aspect has its own things, verbs and opinion words, and a review's sentences mostly share one
polarity, so an embedding trained from scratch on 1,000 reviews can tell them all apart. Scores on
this text show that a model learns; they say nothing of its accuracy on real reviews.
"""

import csv
import json
import random
from dataclasses import asdict
from datetime import date, timedelta

import yaml

from absa_core.records import POLARITIES, Label, LabelledSet, LabelledText, Seeds

ASPECTS = {
    "aspects": {
        "food": ["pizza", "pasta", "soup"],
        "service": ["waiter", "waitress", "manager"],
        "drinks": ["wine", "beer", "cocktail"],
        "ambience": ["atmosphere", "decor", "music"],
    },
    "sentiments": {
        "positive": ["good", "great", "nice", "excellent", "perfect"],
        "negative": ["bad", "terrible", "horrible", "disappointing", "awful"],
    },
}
"""Shaped like aspects.yaml."""

SEEDS = Seeds(
    aspects={name: tuple(words) for name, words in ASPECTS["aspects"].items()},
    sentiments={name: tuple(words) for name, words in ASPECTS["sentiments"].items()},
)

THINGS = {
    "food": ["food", "pizza", "pasta", "soup", "steak", "salad", "burger", "ice cream"],
    "service": ["service", "waiter", "waitress", "manager", "staff", "host", "server"],
    "drinks": ["drinks menu", "wine", "beer", "cocktail", "coffee", "tea", "wine list"],
    "ambience": ["ambience", "atmosphere", "decor", "music", "lighting", "patio", "dining room"],
}
OWN_OPINIONS = {
    "food": (["delicious", "tasty", "fresh", "tender"], ["bland", "greasy", "burnt", "soggy"]),
    "service": (["friendly", "kind", "helpful", "polite"], ["rude", "slow", "careless", "surly"]),
    "drinks": (["smooth", "refreshing", "fruity", "rich"], ["watery", "flat", "sour", "bitter"]),
    "ambience": (["cozy", "charming", "relaxing", "calm"], ["noisy", "gloomy", "shabby", "drab"]),
}
"""Praise, then complaints."""

VERBS = {
    "food": ["ate", "chewed", "shared"],
    "service": ["asked", "tipped", "called"],
    "drinks": ["drank", "sipped", "poured"],
    "ambience": ["noticed", "sat near", "looked around at"],
}
PLACES = {
    "food": ["from the kitchen", "on my plate", "with extra cheese"],
    "service": ["who took our order", "who brought the bill", "at the front desk"],
    "drinks": ["from the bar", "in my glass", "by the bottle"],
    "ambience": ["under the chandeliers", "beside the fireplace", "between those walls"],
}
FEELINGS = {"positive": ["loved", "enjoyed"], "negative": ["hated", "disliked"]}
ENDINGS = {
    "positive": ["so we will be back", "and we left happy", "so I recommend it"],
    "negative": ["so we complained", "and we left angry", "so stay away"],
}
VISITORS = ["We", "My sister and I", "My parents", "Our group"]
VISITS = ["went", "came", "walked over", "drove here"]
TIMES = ["on a Tuesday", "last week", "after work", "on Sunday", "before the movie", "in March"]


def reviews(n, seed=0):
    """Return `n` rows of id, date (within 2025), rating (1-5) and text."""
    rng = random.Random(seed)
    rows = []
    for number in range(n):
        mood = "positive" if rng.random() < 0.6 else "negative"
        sentences = [_sentence(rng, mood).text for _ in range(rng.randint(2, 6))]
        rows.append(
            {
                "id": f"r{seed}-{rng.getrandbits(24):06x}-{number}",
                "date": (date(2025, 1, 1) + timedelta(days=rng.randrange(365))).isoformat(),
                "rating": rng.choice([3, 4, 4, 5, 5, 5] if mood == "positive" else [1, 1, 2, 2, 3]),
                "text": " ".join(sentences),
            }
        )
    return rows


def labelled(n, seed=0, kind="sentences"):
    """Return `n` labelled sentences of the kind `sentences`, `opinions` or `targets`.

    `opinions` and `targets` hold neutral facts and sentences whose two targets differ.
    """
    rng = random.Random(f"labelled {seed}")
    texts = []
    while len(texts) < n:
        mood = rng.choice(POLARITIES)
        if kind == "sentences":
            sentence = _opinion(rng, mood)
            labels = tuple(Label(label.aspect, label.sentiment) for label in sentence.labels)
        else:
            sentence = rng.choices([_sentence, _contrast, _fact], [6, 2, 2])[0](rng, mood)
            labels = sentence.labels
        if kind == "targets":
            labels = tuple(Label(None, it.sentiment, it.start, it.end) for it in labels)
        if labels or kind == "opinions":
            texts.append(LabelledText(sentence.text, labels))
    return LabelledSet(kind, tuple(texts))


def write_reviews(path, n, seed=0):
    """Write `reviews(n, seed)` as CSV and return the path."""
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, ["id", "date", "rating", "text"])
        writer.writeheader()
        writer.writerows(reviews(n, seed))
    return path


def write_aspects(path):
    path.write_text(yaml.safe_dump(ASPECTS, sort_keys=False), encoding="utf-8")
    return path


def write_labelled(path, n, seed=0, kind="sentences"):
    """Write `labelled(n, seed, kind)` as JSON Lines and return the path."""
    rows = []
    for item in labelled(n, seed, kind).texts:
        labels = [{k: v for k, v in asdict(it).items() if v is not None} for it in item.labels]
        if kind == "opinions":
            rows.append({"text": item.text, "opinions": labels})
        else:
            rows += [{"text": item.text, **label} for label in labels]
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


def _sentence(rng, mood):
    polarity = mood if rng.random() < 0.93 else _opposite(mood)
    return rng.choices([_opinion, _contrast, _fact, _no_aspect], [76, 8, 6, 10])[0](rng, polarity)


def _opinion(rng, polarity):
    aspect = rng.choice(list(THINGS))
    verb, place = rng.choice(VERBS[aspect]), rng.choice(PLACES[aspect])
    first, second = rng.sample(_opinion_words(aspect, polarity), 2)
    if rng.random() < 0.12:
        denial = rng.choice(["was not", "wasn't"])
        denied = rng.choice(_opinion_words(aspect, _opposite(polarity)))
        before, after = "The ", rng.choice([f" {denial} {denied}.", f" {place} {denial} {denied}."])
    else:
        before, after = rng.choice(
            [
                ("The ", f" was {first}."),
                ("The ", f" was {first} and {second}."),
                ("The ", f" {place} was really {first}."),
                ("The ", f" was {first}, {rng.choice(ENDINGS[polarity])}."),
                ("The ", f" we {verb} was {first} and {second}."),
                (f"We {rng.choice(FEELINGS[polarity])} the {first} ", f" {place}."),
                (f"{first.capitalize()}, {second} ", "!"),
            ]
        )
    return _around_thing(rng, before, after, aspect, polarity)


def _contrast(rng, polarity):
    """Two aspects of opposite polarity, joined by "but"."""
    text, labels = "", ()
    for aspect, opening in zip(rng.sample(list(THINGS), 2), ["The ", " but the "], strict=True):
        after = f" was {rng.choice(_opinion_words(aspect, polarity))}"
        clause = _around_thing(rng, text + opening, after, aspect, polarity)
        text, labels, polarity = clause.text, labels + clause.labels, _opposite(polarity)
    return LabelledText(text + ".", labels)


def _fact(rng, _polarity):
    aspect = rng.choice(list(THINGS))
    before = f"{rng.choice(VISITORS)} {rng.choice(VERBS[aspect])} the "
    return _around_thing(rng, before, f" {rng.choice(PLACES[aspect])}.", aspect, "neutral")


def _no_aspect(rng, _polarity):
    return LabelledText(f"{rng.choice(VISITORS)} {rng.choice(VISITS)} {rng.choice(TIMES)}.", ())


def _around_thing(rng, before, after, aspect, sentiment):
    thing = rng.choice(THINGS[aspect])
    label = Label(aspect, sentiment, len(before), len(before) + len(thing))
    return LabelledText(before + thing + after, (label,))


def _opinion_words(aspect, polarity):
    return OWN_OPINIONS[aspect][POLARITIES.index(polarity)] + ASPECTS["sentiments"][polarity]


def _opposite(polarity):
    return "negative" if polarity == "positive" else "positive"
