"""From a network's logits for each word to opinions: aspect, sentiment, target, opinion words."""

from dataclasses import dataclass, fields

import numpy as np
from scipy.special import expit, log_expit

from absa_core.common import outputs
from absa_core.common.arrays import Flags, Floats, Ints, bounds_of, ranges, softmax
from absa_core.config import DecodeSettings
from absa_core.text.corpus import Corpus
from absa_core.text.spans import runs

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
        rows = rows.nonzero()[0] if rows.dtype == bool else rows
        return Opinions(*[getattr(self, name).take(rows, 0) for name in self.__slots__])

    @classmethod
    def join(cls, *parts: "Opinions") -> "Opinions":
        return cls(*(np.concatenate([getattr(p, it.name) for p in parts]) for it in fields(cls)))


@dataclass(frozen=True, slots=True)
class _Runs:
    """Unbroken runs of tagged words, with the mean of their logits.

    `places` are their starts and ends, with a last row, for the run -1, that is empty.
    """

    sentences: Ints
    places: Ints
    links: Floats
    sentiments: Floats

    @classmethod
    def of(cls, logits: Floats, corpus: Corpus, tagged: Flags, most: int) -> "_Runs":
        if np.count_nonzero(corpus.hyphenated):
            # A run never takes half of a compound.
            compounds = (~corpus.hyphenated).cumsum()
            tagged = np.bincount(compounds, tagged)[compounds] > 0
        spans = runs(corpus.sentences, tagged)
        starts, ends = spans.starts, np.minimum(spans.ends, spans.starts + most)
        places, lengths = np.zeros((len(starts) + 1, 2), np.int64), ends - starts
        places[:-1, 0], places[:-1, 1] = starts, ends
        means = np.add.reduceat(logits.take(ranges(starts, ends), 0), bounds_of(lengths)[:-1])
        means /= lengths.astype(means.dtype)[:, None]
        links = means[:, outputs.links(logits.shape[1])]
        return cls(spans.sentences, places, links, means[:, outputs.SENTIMENT])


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
    pooled.presence[:, :-1] = _calibrated(pooled.presence, settings, shifts)
    if not _QUESTION_MARKS.isdisjoint(corpus.words):
        pooled.presence[corpus.holding(_QUESTION_MARKS), :-1] += settings.question_shift
    scores = expit(pooled.presence)
    present = scores > settings.min_aspect_score
    present[:, -1] = exhaustive or _only_a_tone(pooled, scores, present, settings)

    judging = logits[:, outputs.OPINION]
    tagged = judging > settings.min_word_logit
    if not exhaustive:
        peaks = corpus.sentences.reduce(np.maximum, judging)
        tagged |= judging == peaks.repeat(corpus.sentences.lengths)
    words = _Runs.of(logits, corpus, tagged, settings.max_opinion_words)
    tagged = logits[:, outputs.TARGET] > settings.min_word_logit
    targets = _Runs.of(logits, corpus, _with_a_word(corpus, tagged), len(logits))

    target, sentences, aspects, several = _mentions(targets, present, settings, exhaustive)
    sentiments = pooled.sentiments[sentences, aspects]
    if len(several):
        # Where one aspect has several targets, each may be judged in its own way.
        own = targets.sentiments[target[several]]
        sentiments[several] += settings.target_sentiment_weight * (own - sentiments[several])
    sentiments[:, 2] += 0 if exhaustive else settings.neutral_bias
    sentiments = softmax(sentiments)

    places = targets.places.take(target, 0)
    word = _opinion_words(words, sentences, aspects, sentiments, places, settings)
    found = Opinions(
        sentences,
        aspects,
        scores[sentences, aspects],
        sentiments,
        places,
        words.places.take(word, 0),
    )
    if exhaustive:
        rest = np.setdiff1d(np.arange(len(words.sentences)), word)
        where = words.sentences[rest]
        said, none = softmax(words.sentiments[rest]), np.zeros((len(rest), 2), np.int64)
        unlisted = np.full(len(rest), scores.shape[1] - 1)
        found = Opinions.join(
            found, Opinions(where, unlisted, scores[where, -1], said, none, words.places[rest])
        )
    first = np.where(found.targets[:, 1], found.targets[:, 0], found.words[:, 0])
    return found.take(np.lexsort((found.aspects, first, found.sentences)))


def _calibrated(presence: Floats, settings: DecodeSettings, shifts: Floats | float) -> Floats:
    """The logits of the listed aspects.

    A shift up says that opinions are seldom on something unlisted. That speaks for a sentence's
    likeliest aspect alone, and does not make a bare mention an opinion.
    """
    scaled = settings.aspect_scale * presence
    listed, anything = scaled[:, :-1], scaled[:, -1:]
    if not settings.aspects_capped:
        return listed + shifts
    leading = listed == np.maximum.reduce(listed, 1, keepdims=True)
    raised = np.minimum(listed + leading * np.maximum(shifts, 0), anything)
    found: Floats = raised + np.minimum(shifts, 0)
    return found


def _only_a_tone(
    pooled: outputs.Pooled, scores: Floats, present: Flags, settings: DecodeSettings
) -> Flags:
    """Flag the sentences that judge something, but none of the listed aspects."""
    flags: Flags = (scores[:, -1] > 0.5) & ~np.logical_or.reduce(present[:, :-1], 1)
    if np.count_nonzero(flags):
        tones = np.maximum.reduce(softmax(pooled.sentiments[:, -1]), 1)
        flags &= scores[:, -1] * tones > settings.min_tone_score
    return flags


def _with_a_word(corpus: Corpus, tagged: Flags) -> Flags:
    """Without the runs that are only emoji or punctuation."""
    (places,) = tagged.nonzero()
    spelt = [corpus.words[it][0].isalnum() for it in corpus.sentences.values[places].tolist()]
    if all(spelt):
        return tagged
    run = np.cumsum(np.diff(places + corpus.sentences.owners[places], prepend=-2) > 1)
    kept = np.zeros_like(tagged)
    kept[places] = np.bincount(run, spelt)[run] > 0
    return kept


def _mentions(
    targets: _Runs, present: Flags, settings: DecodeSettings, exhaustive: bool
) -> tuple[Ints, Ints, Ints, Ints]:
    """Each opinion's target or -1, its sentence and its aspect.

    Last come the rows of the opinions whose sentence has several targets for that aspect.
    """
    best = targets.links == np.maximum.reduce(targets.links, 1, keepdims=True)
    belongs = (targets.links > 0) | (best & (targets.links > settings.min_link_logit))
    belongs &= present.take(targets.sentences, 0)[:, :-1]
    if exhaustive:
        belongs = np.column_stack([belongs, ~belongs.any(1)])
    target, aspects = belongs.nonzero()
    # A cell is a sentence and an aspect, as a place in the flattened `present`.
    cells = targets.sentences[target] * present.shape[1] + aspects
    mentions = np.bincount(cells, minlength=present.size)
    (several,) = (mentions[cells] > 1).nonzero()
    (implicit,) = (present.ravel() & (mentions == 0)).nonzero()
    if len(implicit):
        target = np.concatenate([target, np.full(len(implicit), -1)])
        cells = np.concatenate([cells, implicit])
    sentences, aspects = np.divmod(cells, present.shape[1])
    return target, sentences, aspects, several


def _opinion_words(
    words: _Runs,
    sentences: Ints,
    aspects: Ints,
    sentiments: Floats,
    targets: Ints,
    settings: DecodeSettings,
) -> Ints:
    """For each opinion the run that best fits its aspect, sentiment and target, or -1."""
    first = words.sentences.searchsorted(sentences)
    last = words.sentences.searchsorted(sentences, "right")
    counts = last - first
    run, row = ranges(first, last), np.arange(len(sentences)).repeat(counts)
    links = np.zeros((len(words.links), words.links.shape[1] + 1))
    links[:, :-1] = words.links
    agreement = np.add.reduce(softmax(words.sentiments).take(run, 0) * sentiments.take(row, 0), 1)
    own, target = words.places.take(run, 0), targets.take(row, 0)
    gap = np.maximum(np.maximum(own[:, 0] - target[:, 1], target[:, 0] - own[:, 1]), 0)
    fit = log_expit(links[run, aspects[row]]) + np.log(agreement + 1e-6)
    fit -= settings.distance_penalty * (gap * np.sign(target[:, 1]))
    chosen = np.full(len(sentences), -1)
    (filled,) = counts.nonzero()
    chosen[filled] = run[np.lexsort((-fit, row))[row.searchsorted(filled)]]
    return chosen
