"""Weak labels for the tagger: noun phrases that name a thing of some aspect."""

from collections.abc import Sequence

import numpy as np
from scipy.special import softmax

from absa_core.common.arrays import Ragged, ranges
from absa_core.common.soft_labels import SoftLabels
from absa_core.teaching.lexicon import Lexicon
from absa_core.text import english
from absa_core.text.spans import Spans, runs
from absa_core.text.usage import NOUN, token_classes
from absa_core.text.vocabulary import PADDING, Vocabulary

_JUDGED_ODDS = 25


def weak_tags(
    words: Ragged, vocabulary: Vocabulary, lexicon: Lexicon, sentences: SoftLabels
) -> SoftLabels:
    """One label a token. `sentences` are the aspect CNN's predictions for the same rows."""
    ids = words.values
    is_noun = token_classes(words, lexicon.usage)[:, NOUN] > 0.5
    spans = runs(words, is_noun & (lexicon.opinion[ids] < 0.8))
    places = ranges(spans.starts, spans.ends)
    phrases = words.cut(spans.starts, spans.ends)
    # The last word counts most, and decides if it is general: a "pizza place" is a place.
    heads = phrases.bounds[1:] - 1
    weight = lexicon.aspects.presence[phrases.values] * 0.8
    weight[heads] /= 0.8
    presence = phrases.reduce(np.maximum, weight) * (weight[heads] > 0)
    # What a sentence judges is of its aspect, even if the word is new: "the X was tasty".
    following = words.shifted(1, PADDING)[spans.ends - 1]
    judged = vocabulary.among(english.COPULAS)[following] & (weight[heads] > 0)
    alone = np.bincount(spans.sentences, presence > 0.5, len(words))[spans.sentences] == 0
    presence = np.maximum(presence, judged * alone * sentences.presence[spans.sentences] * 0.9)
    # And a thing that is judged needs less likeness to the seeds: "the tea was cold".
    presence = np.where(judged, presence / (presence + (1 - presence) / _JUDGED_ODDS), presence)
    evidence = phrases.reduce(
        np.add, lexicon.aspects.classes[phrases.values] * weight[:, None] ** 2
    )
    evidence /= evidence.sum(1, keepdims=True) + 1e-4
    # A sentence's aspect says little of a target that shares the sentence with others.
    crowded = np.bincount(spans.sentences, presence > 0.5, len(words))[spans.sentences] > 1
    setting = np.where(crowded, 0.15, 0.5)[:, None] * np.log(
        sentences.classes[spans.sentences] + 1e-3
    )
    logits = np.log(evidence + 0.01) + setting
    tags = SoftLabels(sentences.classes[words.owners], np.zeros(len(ids), np.float32))
    tags.classes[places] = softmax(logits, axis=1)[phrases.owners]
    tags.presence[places] = presence[phrases.owners]
    return tags


def labelled_tags(
    weak: SoftLabels, spans: Spans, named: Sequence[str | None], aspects: Sequence[str]
) -> SoftLabels:
    """Tags from people's spans. A span with no aspect of ours keeps the weak guess of one."""
    tags = SoftLabels(weak.classes.copy(), np.zeros_like(weak.presence))
    columns = {name.casefold(): column for column, name in enumerate(aspects)}
    for start, end, name in zip(spans.starts, spans.ends, named, strict=True):
        tags.presence[start:end] = 1
        if (column := columns.get((name or "").casefold())) is not None:
            tags.classes[start:end] = np.eye(len(aspects))[column]
    return tags
