"""From texts to opinions, with the trained students."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import torch
from torch import Tensor

from absa_core.common.arrays import Flags, Floats, Ints, ranges
from absa_core.limits import MAX_REVIEW_CHARS
from absa_core.networks.cnn import SentenceCNN
from absa_core.networks.coattention import CoAttention
from absa_core.networks.tagger import Tagger
from absa_core.records import SENTIMENTS
from absa_core.text.corpus import Corpus
from absa_core.text.language import not_english
from absa_core.text.sentences import split
from absa_core.text.spans import Mentions, Spans, runs
from absa_core.text.vocabulary import UNKNOWN, Vocabulary
from absa_core.text.word_vectors import read_vectors

# The least chances at which a word is a target, and a sentence without one has an aspect.
_TARGET, _DOUBTFUL_TARGET = 0.55, 0.2
_IMPLICIT, _CLEAR = 0.45, 0.75


@dataclass(frozen=True, slots=True)
class Opinions:
    """`spans` are empty where the target is implicit. The other two hold a row of chances each."""

    spans: Spans
    aspects: Floats
    sentiments: Floats


@dataclass(frozen=True, slots=True)
class Students:
    vocabulary: Vocabulary
    vectors: Tensor
    aspect: SentenceCNN
    sentiment: SentenceCNN
    tagger: Tagger
    attention: CoAttention

    @classmethod
    def read(cls, folder: Path) -> "Students":
        vocabulary, vectors = read_vectors(folder)
        return cls(
            vocabulary,
            torch.from_numpy(vectors),
            SentenceCNN.read(folder / "aspect.safetensors"),
            SentenceCNN.read(folder / "sentiment.safetensors"),
            Tagger.read(folder / "tagger.safetensors"),
            CoAttention.read(folder / "co-attention.safetensors"),
        )

    def opinions(self, corpus: Corpus) -> Opinions:
        """Each target's opinion, and for a sentence with no target the sentence's own."""
        words = self.vocabulary.words(corpus)
        tags = self.tagger.predict(self.vectors, words)
        rest = np.flatnonzero(words.reduce(np.maximum, tags.presence) <= _TARGET)
        terms = self.vocabulary.merge(words.take(rest))
        about = self.aspect.predict(self.vectors, terms)
        # Presence was learnt from the words that name an aspect, so it understates implicit ones.
        whole = np.zeros((len(words), about.classes.shape[1]), np.float32)
        whole[rest] = about.classes * np.sqrt(about.presence[:, None])

        # Where a sentence is clearly about an aspect, a doubtful word will do as its target.
        needed = np.where(whole.max(1) > _CLEAR, _DOUBTFUL_TARGET, _TARGET)[words.owners]
        # A target never takes half of a compound.
        compounds = np.cumsum(~corpus.hyphenated)
        spans = runs(words, np.bincount(compounds, tags.presence > needed)[compounds] > 0)
        places, tokens = ranges(spans.starts, spans.ends), words.cut(spans.starts, spans.ends)
        aspects = tokens.reduce(np.add, tags.classes[places] * tags.presence[places, None])
        aspects *= (tokens.reduce(np.maximum, tags.presence[places]) / aspects.sum(1))[:, None]
        aspects = np.maximum(aspects, whole[spans.sentences])
        mentions = Mentions.around(words, spans, self.attention.context_words)
        sentiments = self.attention.predict(self.vectors, mentions)

        implicit = np.flatnonzero(
            (whole[rest].max(1) > _IMPLICIT) & ~np.isin(rest, spans.sentences)
        )
        sentiment = self.sentiment.predict(self.vectors, terms.take(implicit)).with_none()
        # With neither a target nor a judgement, there is no opinion.
        judged = sentiment.argmax(1) != SENTIMENTS.index("neutral")
        implicit, sentiment = rest[implicit[judged]], sentiment[judged]

        nowhere = np.zeros(len(implicit), np.int64)
        return Opinions(
            Spans(
                np.append(spans.sentences, implicit),
                np.append(spans.starts, nowhere),
                np.append(spans.ends, nowhere),
            ),
            np.concatenate([aspects, whole[implicit]]),
            np.concatenate([sentiments, sentiment]),
        )


def find_opinions(
    students: Students, aspects: Sequence[str], texts: Sequence[str | None], min_score: float
) -> pa.Table:
    """The columns that `opinions_table` takes: at least one row for each text, in order."""
    too_long = np.array([len(text or "") > MAX_REVIEW_CHARS for text in texts], bool)
    usable = [
        "" if text is None or long else text for text, long in zip(texts, too_long, strict=True)
    ]
    corpus = split(usable)
    numbers = students.vocabulary.look_up(corpus.words)
    foreign = not_english(usable, corpus, numbers != UNKNOWN)
    corpus = corpus.take(np.flatnonzero(~foreign[corpus.reviews]))

    found = students.opinions(corpus)
    sure = np.flatnonzero(np.minimum(found.aspects.max(1), found.sentiments.max(1)) >= min_score)
    spans = found.spans.take(sure)
    # Three kinds of rows: opinions, sentences without one, and reviews without a sentence.
    silent = np.flatnonzero(np.bincount(spans.sentences, minlength=len(corpus)) == 0)
    unread = np.flatnonzero(np.bincount(corpus.reviews, minlength=len(texts)) == 0)
    sentences = np.concatenate([spans.sentences, silent])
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

    def names(choices: Sequence[str], chosen: Ints | Flags) -> pa.Array:
        return pa.array(choices, pa.string()).take(pa.array(chosen, pa.int32()))

    why = np.select([too_long[unread], foreign[unread]], [3, 4], 2)
    status = np.concatenate([np.zeros(len(spans), int), np.ones(len(silent), int), why])
    first, last = corpus.spans()
    explicit = np.flatnonzero(spans.ends > spans.starts)
    starts, ends = corpus.starts[spans.starts[explicit]], corpus.ends[spans.ends[explicit] - 1]
    return pa.table(
        {
            "index": reviews[order].astype(np.int64),
            "status": names(("ok", "no_aspect", "empty", "too_long", "not_english"), status[order]),
            "sentence": column(quotes(corpus.reviews, first, last).take(sentences)),
            "sentence_start": column(first[sentences]),
            "sentence_end": column(last[sentences]),
            "aspect": column(names(aspects, found.aspects[sure].argmax(1))),
            "aspect_score": column(found.aspects[sure].max(1).clip(max=1).astype(np.float32)),
            "sentiment": column(names(SENTIMENTS, found.sentiments[sure].argmax(1))),
            "sentiment_score": column(found.sentiments[sure].max(1).astype(np.float32)),
            "target": column(quotes(reviews[explicit], starts, ends), explicit),
            "target_start": column(starts, explicit),
            "target_end": column(ends, explicit),
        }
    )
