"""From a network's logits for each word to opinions: aspect, sentiment, target, opinion words."""

from dataclasses import dataclass, fields

import numpy as np
from scipy.special import log_expit, softmax

from absa_core.common import outputs
from absa_core.common.arrays import Flags, Floats, Ints, Ragged, ranges
from absa_core.config import DecodeSettings
from absa_core.text.corpus import Corpus
from absa_core.text.spans import Spans, runs

_QUESTION_MARKS = frozenset("?¿؟")


@dataclass(frozen=True, slots=True)
class Opinions:
    """A row for each opinion. The aspect after the last listed one is "something else".

    `targets` and `words` are pairs of token places, equal where there is none.
    """

    sentences: Ints
    aspects: Ints
    scores: Floats
    sentiments: Floats
    targets: Ints
    words: Ints

    def __len__(self) -> int:
        return len(self.sentences)

    def take(self, rows: Ints | Flags) -> "Opinions":
        return Opinions(*(getattr(self, it.name)[rows] for it in fields(self)))

    @classmethod
    def join(cls, *parts: "Opinions") -> "Opinions":
        return cls(*(np.concatenate([getattr(p, it.name) for p in parts]) for it in fields(cls)))


@dataclass(frozen=True, slots=True)
class _Runs:
    """Unbroken runs of tagged words, with the mean of their logits."""

    spans: Spans
    links: Floats
    sentiments: Floats

    @classmethod
    def of(cls, logits: Floats, corpus: Corpus, tagged: Flags, most: int) -> "_Runs":
        # A run never takes half of a compound.
        compounds = np.cumsum(~corpus.hyphenated)
        spans = runs(corpus.sentences, np.bincount(compounds, tagged)[compounds] > 0)
        spans = Spans(spans.sentences, spans.starts, np.minimum(spans.ends, spans.starts + most))
        words = corpus.sentences.cut(spans.starts, spans.ends)
        means = words.reduce(np.add, logits[ranges(spans.starts, spans.ends)])
        means /= words.lengths[:, None]
        return cls(spans, means[:, outputs.links(logits.shape[1])], means[:, outputs.SENTIMENT])

    @property
    def places(self) -> Ints:
        """With a last row, for the run -1, that is empty."""
        return np.pad(np.column_stack([self.spans.starts, self.spans.ends]), ((0, 1), (0, 0)))


def decode(
    logits: Floats,
    corpus: Corpus,
    settings: DecodeSettings,
    shifts: Floats | float = 0.0,
    *,
    exhaustive: bool = False,
) -> Opinions:
    """Each target's opinion, and one for each aspect that is judged without being named.

    A sentence with no listed aspect gets an unlisted opinion if it judges anything. `exhaustive`
    is for teachers: every sentence gets one, and so does every run of words that is left over.
    `shifts` calibrate the listed aspects.
    """
    pooled = outputs.Pooled.of(logits, corpus.sentences)
    pooled.presence[:, :-1] = settings.aspect_scale * pooled.presence[:, :-1] + shifts
    pooled.presence[corpus.holding(_QUESTION_MARKS), :-1] += settings.question_shift
    (scores, tones), listed = pooled.probabilities(), pooled.presence.shape[1] - 1
    present = scores > settings.min_aspect_score
    judges = (scores[:, -1] > 0.5) & (scores[:, -1] * tones[:, -1].max(1) > settings.min_tone_score)
    present[:, -1] = exhaustive | (judges & ~present[:, :-1].any(1))

    judging = logits[:, outputs.OPINION]
    peaks = judging == corpus.sentences.reduce(np.maximum, judging)[corpus.sentences.owners]
    tagged = (judging > settings.min_word_logit) | (peaks & (not exhaustive))
    words = _Runs.of(logits, corpus, tagged, settings.max_opinion_words)
    tagged = logits[:, outputs.TARGET] > settings.min_word_logit
    targets = _Runs.of(logits, corpus, _with_a_word(corpus, tagged), len(logits))

    best = targets.links == targets.links.max(1, keepdims=True)
    belongs = (targets.links > 0) | (best & (targets.links > settings.min_link_logit))
    belongs &= present[targets.spans.sentences, :-1]
    target, aspects = np.nonzero(np.column_stack([belongs, exhaustive & ~belongs.any(1)]))
    sentences = targets.spans.sentences[target]
    mentions = np.zeros(present.shape, np.int64)
    np.add.at(mentions, (sentences, aspects), 1)
    implicit = np.nonzero(present & (mentions == 0))
    target = np.append(target, np.full(len(implicit[0]), -1))
    sentences, aspects = np.append(sentences, implicit[0]), np.append(aspects, implicit[1])

    # Where one aspect has several targets, each may be judged in its own way.
    sentiments = pooled.sentiments[sentences, aspects]
    several = np.flatnonzero(mentions[sentences, aspects] > 1)
    own = targets.sentiments[target[several]]
    sentiments[several] += settings.target_sentiment_weight * (own - sentiments[several])
    sentiments[:, 2] += 0 if exhaustive else settings.neutral_bias
    sentiments = softmax(sentiments, axis=1)

    places = targets.places[target]
    word = _opinion_words(words, sentences, aspects, sentiments, places, len(corpus), settings)
    found = Opinions(
        sentences, aspects, scores[sentences, aspects], sentiments, places, words.places[word]
    )
    if exhaustive:
        rest = np.setdiff1d(np.arange(len(words.spans)), word)
        where = words.spans.sentences[rest]
        said, none = softmax(words.sentiments[rest], axis=1), np.zeros((len(rest), 2), np.int64)
        unlisted = np.full(len(rest), listed)
        found = Opinions.join(
            found, Opinions(where, unlisted, scores[where, -1], said, none, words.places[rest])
        )
    first = np.where(found.targets[:, 1] > 0, found.targets[:, 0], found.words[:, 0])
    return found.take(np.lexsort((found.aspects, first, found.sentences)))


def _with_a_word(corpus: Corpus, tagged: Flags) -> Flags:
    """Without the runs that are only emoji or punctuation."""
    places = np.flatnonzero(tagged)
    distinct, numbers = np.unique(corpus.sentences.values[places], return_inverse=True)
    spelt = np.array([corpus.words[it][0].isalnum() for it in distinct], bool)[numbers]
    run = np.cumsum(np.diff(places + corpus.sentences.owners[places], prepend=-2) > 1)
    kept = np.zeros_like(tagged)
    kept[places] = np.bincount(run, spelt)[run] > 0
    return kept


def _opinion_words(
    words: _Runs,
    sentences: Ints,
    aspects: Ints,
    sentiments: Floats,
    targets: Ints,
    count: int,
    settings: DecodeSettings,
) -> Ints:
    """For each opinion the run that best fits its aspect, sentiment and target, or -1."""
    bounds = np.searchsorted(words.spans.sentences, np.arange(count + 1))
    candidates = Ragged(np.arange(len(words.spans)), bounds).take(sentences)
    run, row = candidates.values, candidates.owners
    links = np.column_stack([words.links, np.zeros(len(words.links))])[run, aspects[row]]
    agreement = (softmax(words.sentiments, axis=1)[run] * sentiments[row]).sum(1)
    starts, ends = targets[row].T
    gap = np.maximum(words.spans.starts[run] - ends, starts - words.spans.ends[run]).clip(min=0)
    fit = log_expit(links) + np.log(agreement + 1e-6) - settings.distance_penalty * gap * (ends > 0)
    chosen = np.full(len(sentences), -1)
    filled = candidates.lengths > 0
    chosen[filled] = run[np.lexsort((-fit, row))][candidates.bounds[:-1][filled]]
    return chosen
