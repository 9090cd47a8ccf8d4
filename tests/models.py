import absa_core as absa
from tests import synthetic

SCHEDULES = ("pretrain", "self_train", "tagger_training", "weak_training")
SMALL = {"topics.min_epoch_tokens": 200_000}
TINY = {"topics.min_epoch_tokens": 0} | {
    f"{schedule}.{name}": value
    for schedule in SCHEDULES
    for name, value in (("epochs", 1), ("min_epoch_steps", 2), ("max_epoch_examples", 256))
}
"""For tests of what happens, not of how well."""
TINY_FAST = {
    "topics.min_epoch_tokens": 0,
    "teachers.sample": 60,
    "teachers.sentences": 12,
    "student_training.epochs": 1,
    "student_training.min_epoch_steps": 2,
    "cnn.sentences": 200,
    "cnn.words": 300,
    "cnn_training.epochs": 1,
    "cnn_training.min_epoch_steps": 5,
}


def texts(count=1000, seed=0):
    return [row["text"] for row in synthetic.reviews(count, seed)]


def train_small(reviews=None, aspects=synthetic.ASPECTS, settings=SMALL, **options):
    reviews = texts() if reviews is None else reviews
    return absa.train(reviews, aspects, recipe="paper", threads=1, settings=settings, **options)


def opinions(model, text):
    """Check the offsets, and return (aspect, sentiment, target) for each opinion."""
    rows = model.analyze([text]).to_pylist()
    for row in rows:
        for name in ("sentence", "target", "opinion"):
            if row[name] is not None:
                assert text[row[f"{name}_start"] : row[f"{name}_end"]] == row[name]
    return [(row["aspect"], row["sentiment"], row["target"]) for row in rows if row["aspect"]]
