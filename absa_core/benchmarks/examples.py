"""Reviews and labelled files, in the form that the benchmark's systems are given."""

import random
from pathlib import Path

from absa_core.benchmarks.baselines.target_task import Examples, TargetTask
from absa_core.errors import InputError
from absa_core.readers.labels.labelled import read_labelled
from absa_core.readers.reviews.api import read_reviews
from absa_core.readers.vectors import read_vectors
from absa_core.records import LabelledText
from absa_core.storage.columns import read_columns
from absa_core.text.corpus import Corpus
from absa_core.text.sentences import split


def review_texts(path: Path) -> list[str]:
    """The texts of a review file, without repeats."""
    reviews = read_reviews(path).select(["text", "duplicate_of"]).to_pylist()
    return [it["text"] for it in reviews if it["text"] and not it["duplicate_of"]]


def sentence_texts(reviews: Path, tokenized: Path) -> list[str]:
    """The sentences that the stage `tokenize` found in ingested reviews, as they were written."""
    texts, corpus = read_columns(reviews, "text")["text"], Corpus.read(tokenized)
    places = zip(corpus.reviews, *corpus.spans(), strict=True)
    return [texts[review][start:end] for review, start, end in places]


def sentence_examples(path: Path, task: str) -> tuple[list[str], list[str]]:
    """Return a sentence file's texts, and the aspect or the sentiment of each."""
    items = _labelled(path, "sentences")
    return [it.text for it in items], [getattr(it.labels[0], task) for it in items]


def target_examples(path: Path) -> Examples:
    return Examples.of(_labelled(path, "targets"))


def target_task(train: Path, dev: Path | None, test: Path, vectors: Path, seed: int) -> TargetTask:
    """With no dev file, the same tenth of the training sentences is held out for every system.

    Of the test file only the words are read, to load their vectors too.
    """
    items = _labelled(train, "targets")
    if dev:
        held_out = _labelled(dev, "targets")
    else:
        random.Random(0).shuffle(items)
        held_out, items = items[: len(items) // 10], items[len(items) // 10 :]
    texts = [it.text for it in (*items, *held_out, *_labelled(test, "targets"))]
    words, rows = read_vectors(vectors, keep=set(split(texts, whole=True).words))
    known = dict(zip(words, rows, strict=True))
    return TargetTask(Examples.of(items), Examples.of(held_out), known, seed)


def _labelled(path: Path, kind: str) -> list[LabelledText]:
    labelled = read_labelled(path)
    if labelled.kind != kind:
        raise InputError(f"{path} holds labelled {labelled.kind}. The benchmark needs {kind} here.")
    return [item for item in labelled.texts if item.labels]
