"""From texts to the columns that a model fills."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from absa_core.common.arrays import Flags, Floats, Ints
from absa_core.inference.scorer import Scorer
from absa_core.limits import MAX_REVIEW_CHARS
from absa_core.records import SENTIMENTS
from absa_core.text.corpus import Corpus
from absa_core.text.customer import customers_words
from absa_core.text.language import detect, not_english
from absa_core.text.rules import TextRules
from absa_core.text.sentences import split
from absa_core.text.vocabulary import UNKNOWN, Vocabulary

_STATUSES = ("ok", "no_aspect", "empty", "too_long", "not_english", "other_language")


def find_opinions(
    scorer: Scorer,
    rules: TextRules | None,
    aspects: Sequence[str],
    texts: Sequence[str | None],
    min_score: float,
) -> pa.Table:
    """The columns that `opinions_table` takes: at least one row for each text, in order.

    A model of format 1 has no `rules`.
    """
    too_long = np.array([len(text or "") > MAX_REVIEW_CHARS for text in texts], bool)
    usable = ["" if long else text or "" for text, long in zip(texts, too_long, strict=True)]
    corpus, languages, foreign = _read(usable, rules, scorer.vocabulary)
    corpus = corpus.take(np.flatnonzero(~foreign[corpus.reviews]))

    found = scorer.opinions(corpus)
    found = found.take(np.minimum(found.scores, found.sentiments.max(1)) >= min_score)
    listed = np.flatnonzero(found.aspects < len(aspects))
    unlisted = np.flatnonzero(found.aspects == len(aspects))
    # Three kinds of rows: opinions, sentences without one, and reviews without a sentence.
    silent = np.flatnonzero(np.bincount(found.sentences, minlength=len(corpus)) == 0)
    unread = np.flatnonzero(np.bincount(corpus.reviews, minlength=len(texts)) == 0)
    sentences = np.concatenate([found.sentences, silent])
    reviews = np.concatenate([corpus.reviews[sentences], unread])
    order = np.lexsort((np.pad(sentences, (0, len(unread))), reviews))

    def column(values: Ints | Floats | pa.Array, rows: Ints | None = None) -> pa.Array:
        """Values for the first rows (or for `rows`), null elsewhere, in the table's order."""
        source = np.full(len(order), -1)
        source[slice(len(values)) if rows is None else rows] = np.arange(len(values))
        values = values if isinstance(values, pa.Array) else pa.array(values)
        return values.take(pa.array(source[order], mask=source[order] < 0))

    def quotes(owners: Ints, starts: Ints, ends: Ints) -> pa.Array:
        places = zip(owners.tolist(), starts.tolist(), ends.tolist(), strict=True)
        return pa.array([usable[owner][start:end] for owner, start, end in places], pa.string())

    def names(choices: Sequence[str | None], chosen: Ints) -> pa.Array:
        return pa.array(choices, pa.string()).take(pa.array(chosen, pa.int32()))

    unreadable = _STATUSES.index("other_language" if rules and not rules.english else "not_english")
    why = np.select(
        [too_long[unread], foreign[unread]], [_STATUSES.index("too_long"), unreadable], 2
    )
    status = np.concatenate([found.aspects == len(aspects), np.ones(len(silent), int), why])
    (first, last), said = corpus.spans(), found.sentiments.argmax(1)
    columns = {
        "index": reviews[order].astype(np.int64),
        "status": names(_STATUSES, status[order]),
        "sentence": column(quotes(corpus.reviews, first, last).take(sentences)),
        "sentence_start": column(first[sentences]),
        "sentence_end": column(last[sentences]),
        "aspect": column(names(aspects, found.aspects[listed]), listed),
        "aspect_score": column(found.scores[listed].astype(np.float32), listed),
        "sentiment": column(names(SENTIMENTS, said[listed]), listed),
        "sentiment_score": column(found.sentiments[listed].max(1).astype(np.float32), listed),
        "tone": column(names(SENTIMENTS, said[unlisted]), unlisted),
        "language": names(languages, reviews[order]),
    }
    for name, spans in (("target", found.targets), ("opinion", found.words)):
        rows = np.flatnonzero(spans[:, 1] > spans[:, 0])
        starts, ends = corpus.starts[spans[rows, 0]], corpus.ends[spans[rows, 1] - 1]
        columns[name] = column(quotes(reviews[rows], starts, ends), rows)
        columns[f"{name}_start"], columns[f"{name}_end"] = column(starts, rows), column(ends, rows)
    return pa.table(columns)


def _read(
    texts: Sequence[str], rules: TextRules | None, vocabulary: Vocabulary
) -> tuple[Corpus, list[str | None], Flags]:
    """The sentences, each text's language, and the texts that the model cannot read."""
    if rules is None:
        corpus = split(texts)
        known = vocabulary.look_up(corpus.words) != UNKNOWN
        return corpus, [None] * len(texts), not_english(texts, corpus, known)
    texts = customers_words(texts)
    corpus = split(texts, rules=rules.version)
    languages = detect(texts, corpus, rules.languages, vocabulary.look_up(corpus.words) != UNKNOWN)
    return (
        corpus,
        languages,
        np.array([it not in (None, *rules.languages) for it in languages], bool),
    )
