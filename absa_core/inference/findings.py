"""From texts to the columns that a model fills."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from absa_core.common.arrays import Ints
from absa_core.inference.decoding import Opinions
from absa_core.inference.scorer import Scorer
from absa_core.limits import MAX_REVIEW_CHARS
from absa_core.records import SENTIMENTS
from absa_core.text.corpus import Corpus
from absa_core.text.customer import customers_words
from absa_core.text.language import detect, not_english
from absa_core.text.rules import TextRules
from absa_core.text.sentences import split
from absa_core.text.vocabulary import UNKNOWN, Vocabulary

Columns = dict[str, list[Any]]
"""Lists and not rows, whose tuples would keep the garbage collector busy."""


def find_opinions(
    scorer: Scorer,
    rules: TextRules | None,
    aspects: Sequence[str],
    texts: Sequence[str | None],
    min_score: float,
) -> Columns:
    """`index` and the columns of `FINDINGS`, with at least one row for each text, in order.

    A model of format 1 has no `rules`.
    """
    usable = [text if text and len(text) <= MAX_REVIEW_CHARS else "" for text in texts]
    corpus, languages, foreign = _read(usable, rules, scorer.vocabulary)
    if any(foreign):
        corpus = corpus.take(np.flatnonzero(~np.array(foreign)[corpus.reviews]))
    found = scorer.opinions(corpus)
    if min_score:
        found = found.take(np.minimum(found.scores, found.sentiments.max(1)) >= min_score)

    reviews, sentences, opinions = _rows(found, corpus, len(texts))
    columns: Columns = {"index": reviews, "language": [languages[it] for it in reviews]}
    for rows, part in (
        (sentences, _quotes("sentence", corpus.reviews, *corpus.spans(), usable)),
        (opinions, _opinion_columns(found, corpus, usable, aspects)),
    ):
        for name, values in part.items():
            values.append(None)
            columns[name] = [values[it] for it in rows]

    def why_unread(review: int) -> str:
        if len(texts[review] or "") > MAX_REVIEW_CHARS:
            return "too_long"
        if foreign[review]:
            return "other_language" if rules and not rules.english else "not_english"
        return "empty"

    columns["status"] = [
        why_unread(review) if sentence < 0 else "no_aspect" if aspect is None else "ok"
        for review, sentence, aspect in zip(reviews, sentences, columns["aspect"], strict=True)
    ]
    return columns


def _rows(found: Opinions, corpus: Corpus, count: int) -> tuple[list[int], list[int], list[int]]:
    """Each row's review, sentence and opinion, with -1 for none.

    There are three kinds: opinions, sentences without one, and reviews without a sentence.
    """
    (silent,) = (np.bincount(found.sentences, minlength=len(corpus)) == 0).nonzero()
    (unread,) = (np.bincount(corpus.reviews, minlength=count) == 0).nonzero()
    read = np.concatenate([found.sentences, silent])
    rows = np.full((3, len(read) + len(unread)), -1)
    rows[0] = np.concatenate([corpus.reviews[read], unread])
    rows[1, : len(read)], rows[2, : len(found)] = read, np.arange(len(found))
    reviews, sentences, opinions = rows.take(np.lexsort((rows[1], rows[0])), 1).tolist()
    return reviews, sentences, opinions


def _opinion_columns(
    found: Opinions, corpus: Corpus, texts: Sequence[str], aspects: Sequence[str]
) -> Columns:
    """An opinion on none of the listed aspects has a tone in the place of a sentiment."""
    names = [*aspects, None]
    about = [names[it] for it in found.aspects.tolist()]
    said: list[str | None] = [SENTIMENTS[it] for it in found.sentiments.argmax(1).tolist()]
    columns: Columns = {
        "aspect": about,
        "aspect_score": found.scores.tolist(),
        "sentiment": said,
        "sentiment_score": np.maximum.reduce(found.sentiments, 1).tolist(),
        "tone": [None] * len(found),
    }
    for row in (found.aspects == len(aspects)).nonzero()[0].tolist():
        columns["tone"][row] = said[row]
        columns["aspect_score"][row] = columns["sentiment_score"][row] = said[row] = None
    reviews = corpus.reviews[found.sentences]
    for name, places in (("target", found.targets), ("opinion", found.words)):
        first, last = places[:, 0], places[:, 1] - 1
        quotes = _quotes(name, reviews, corpus.starts[first], corpus.ends[last], texts)
        nowhere = (last < first).nonzero()[0].tolist()
        for values in quotes.values():
            for row in nowhere:
                values[row] = None
        columns |= quotes
    return columns


def _quotes(name: str, reviews: Ints, starts: Ints, ends: Ints, texts: Sequence[str]) -> Columns:
    first, last = starts.tolist(), ends.tolist()
    places = zip(reviews.tolist(), first, last, strict=True)
    quoted = [texts[review][start:end] for review, start, end in places]
    return {name: quoted, f"{name}_start": first, f"{name}_end": last}


def _read(
    texts: Sequence[str], rules: TextRules | None, vocabulary: Vocabulary
) -> tuple[Corpus, list[str | None], list[bool]]:
    """The sentences, each text's language, and whether the model cannot read it."""
    if rules is None:
        corpus = split(texts)
        known = vocabulary.look_up(corpus.words) != UNKNOWN
        return corpus, [None] * len(texts), not_english(texts, corpus, known).tolist()
    texts = customers_words(texts)
    corpus = split(texts, rules=rules.version)
    languages = detect(texts, corpus, rules.languages, vocabulary.look_up(corpus.words) != UNKNOWN)
    return corpus, languages, [it is not None and it not in rules.languages for it in languages]
