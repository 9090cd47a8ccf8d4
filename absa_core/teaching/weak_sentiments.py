"""Weak labels for the co-attention network: a target takes the sentiment of its clause."""

from collections.abc import Callable

import numpy as np

from absa_core.common.arrays import Flags, Ints, Ragged
from absa_core.common.soft_labels import SoftLabels
from absa_core.teaching.target_examples import TargetExamples
from absa_core.text import english
from absa_core.text.spans import Mentions, Spans
from absa_core.text.vocabulary import Vocabulary

Judge = Callable[[Ragged], SoftLabels]
"""The sentiment of rows of words."""

_PAUSES = frozenset({",", "and", "-", "...", "(", ")", "–", "—"})
_TURNS = english.CONTRASTS | {";"}
_JOINERS = ("but", "but", ",", "and")
_SHORT = 14
# Reviewers seldom name a thing without judging it, so missing opinion words prove little.
_NEUTRAL_ODDS = 0.45


def weak_examples(
    words: Ragged,
    spans: Spans,
    vocabulary: Vocabulary,
    judge: Judge,
    reach: int,
    random: np.random.Generator,
) -> TargetExamples:
    """Label each target from its clause, and add joined sentences whose targets differ."""
    turns = vocabulary.among(_TURNS)[words.values]
    pauses = turns | vocabulary.among(_PAUSES)[words.values]
    clause = judge(_pieces_around(words, spans, pauses))
    stretch = judge(_pieces_around(words, spans, turns))
    # A clause with no opinion ("the soup, the bread and ...") takes that of the longer stretch.
    own = clause.presence[:, None] * 0.6
    polar = SoftLabels(own * clause.classes + (1 - own) * stretch.classes, stretch.presence)
    labels = polar.with_none() * np.array([1, 1, _NEUTRAL_ODDS])
    found = TargetExamples(
        Mentions.around(words, spans, reach), labels / labels.sum(1, keepdims=True)
    )
    simple = ~words.reduce(np.logical_or, turns) & (words.lengths <= _SHORT)
    sure = np.flatnonzero(simple[spans.sentences] & (found.labels.max(1) > 0.75))
    if not len(sure):
        return found
    return TargetExamples.join(
        found, _joined(found.take(sure), len(found) // 2, vocabulary, random)
    )


def _pieces_around(words: Ragged, spans: Spans, breaks: Flags) -> Ragged:
    """For each span, the words between the nearest breaks on either side."""
    places = np.flatnonzero(breaks)
    starts, ends = np.union1d(places + 1, words.bounds), np.union1d(places, words.bounds)
    first = starts[np.searchsorted(starts, spans.starts, "right") - 1]
    return words.cut(first, ends[np.searchsorted(ends, spans.ends)])


def _joined(
    simple: TargetExamples, count: int, vocabulary: Vocabulary, random: np.random.Generator
) -> TargetExamples:
    """Put a second sentence before or after each target's own. Its label stays."""
    stops = vocabulary.among([".", "!", "?", "..."])
    rows = simple.mentions.words
    is_last = np.zeros(len(rows.values), bool)
    is_last[rows.bounds[1:][simple.mentions.ends < rows.lengths] - 1] = True
    bare = rows.where(~(is_last & stops[rows.values]))
    own, other = (_balanced(simple.labels.argmax(1), count, random) for _ in range(2))
    joiners = random.choice(vocabulary.look_up(_JOINERS), count)
    ends = random.choice(vocabulary.look_up([".", ".", "!"]), count)

    def singles(tokens: Ints) -> Ragged:
        return Ragged(tokens, np.arange(count + 1))

    def when(flags: Flags, part: Ragged) -> Ragged:
        return part.where(flags[part.owners])

    first, nothing = random.random(count) < 0.5, when(np.zeros(count, bool), singles(ends))
    mentions = simple.mentions.with_words(bare).take(own)
    for part in (singles(joiners), bare.take(other)):
        mentions = mentions.flanked(when(~first, part), when(first, part))
    return TargetExamples(mentions.flanked(nothing, singles(ends)), simple.labels[own])


def _balanced(classes: Ints, count: int, random: np.random.Generator) -> Ints:
    weights = np.bincount(classes)[classes] ** -0.75 * np.where(classes == 2, 0.3, 1)
    return random.choice(len(classes), count, p=weights / weights.sum())
