"""The joint topic embedding as a teacher: JASen's equations 10 and 11."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from absa_core.common.arrays import Flags, Floats, Ints, Ragged, leads, unit
from absa_core.config import CombineSettings, TeachSettings
from absa_core.teaching.teacher import TeacherInput, TeacherScores, mean_directions
from absa_core.text import english
from absa_core.text.corpus import Corpus
from absa_core.text.vocabulary import PADDING, Vocabulary
from absa_core.topics.embedding import Embedding, Topics

_NEGATION_REACH = 3
_MAX_LEAD = 6


def topic_directions(topics: Topics, joint: bool) -> tuple[Floats, Floats]:
    """Rows whose product with a unit vector is the bracket of equation 10, and of equation 11."""
    both = unit(topics.joint) * joint
    return unit(topics.aspects) + both.mean(0), unit(topics.sentiments) + both.mean(1)


def aspect_weights(scores: Floats, vocabulary: Vocabulary) -> Floats:
    """A word counts in its sentence's mean by how clearly it favours one aspect."""
    lead = scores.max(1) - scores.mean(1) if scores.shape[1] > 1 else np.abs(scores[:, 0])
    weights: Floats = (lead.clip(0) * vocabulary.content) ** 1.5
    return weights


@dataclass(frozen=True, slots=True)
class TopicTeacher:
    embedding: Embedding
    settings: TeachSettings
    joint: bool
    weight: float = 1

    def __call__(self, corpus: TeacherInput) -> TeacherScores:
        vocabulary, words = self.embedding.vocabulary, unit(self.embedding.vectors)
        rows = corpus.terms.where(corpus.terms.values < len(vocabulary))
        aspects, sentiments = topic_directions(self.embedding.topics, self.joint)

        weights = aspect_weights(words @ aspects.T, vocabulary)[rows.values]
        about = mean_directions(rows, weights, words, aspects)
        about += self.settings.aspect_context * _neighbours(about, corpus.reviews)

        leaning = words @ (sentiments[0] - sentiments[1])
        counted = vocabulary.content | vocabulary.among(english.NEGATORS)
        flipped = _negated(rows, vocabulary) & (leaning > 0)[rows.values]
        weights = (leaning**2 * counted)[rows.values] * np.where(flipped, -1, 1)
        polarity = mean_directions(rows, weights, words, sentiments) @ np.array([1, -1])
        context = self.settings.sentiment_context
        polarity = (polarity + context * _rest_of_review(polarity, corpus.reviews)) / (
            1 + context / 2
        )

        scale, chosen = self.settings.temperature, corpus.chosen
        return TeacherScores(scale * about[chosen], scale * polarity[chosen], self.weight)


def topic_logits(embedding: Embedding, corpus: Corpus, settings: CombineSettings) -> Floats:
    """How far each sentence's words favour each aspect over the rest, by the corpus's own topics.

    The pretrained teachers know nothing of the corpus. A small one says little, and counts less.
    """
    vocabulary, words = embedding.vocabulary, unit(embedding.vectors)
    rows = vocabulary.merge(vocabulary.words(corpus))
    aspects = topic_directions(embedding.topics, joint=True)[0]
    weights = aspect_weights(words @ aspects.T, vocabulary)[rows.values]
    about = mean_directions(rows, weights, words, aspects)
    found: Floats = (_scale(embedding, settings) * leads(about)).clip(-_MAX_LEAD, _MAX_LEAD)
    return found


def word_hints(embedding: Embedding, words: Sequence[str], settings: CombineSettings) -> Floats:
    """The table of `Hints` for these words."""
    scores = unit(embedding.vectors) @ topic_directions(embedding.topics, joint=True)[0].T
    logits = settings.hints * _scale(embedding, settings) * (scores - scores.mean(1, keepdims=True))
    weights = aspect_weights(scores, embedding.vocabulary)[:, None]
    table = np.hstack([logits * weights, weights]).astype(np.float32)
    return table[embedding.vocabulary.look_up(words)]


def _scale(embedding: Embedding, settings: CombineSettings) -> float:
    size = int(embedding.counts.sum())
    return settings.topic_scale * size / (size + settings.topic_half_trust)


def _negated(rows: Ragged, vocabulary: Vocabulary) -> Flags:
    """Flag the tokens that closely follow a negator, with no punctuation or "but" between."""
    before = rows.windows(-np.arange(1, _NEGATION_REACH + 1), PADDING)
    passable = vocabulary.content | vocabulary.among(english.FUNCTION_WORDS - english.CONTRASTS)
    in_scope = np.logical_and.accumulate(passable[before], axis=1)
    return np.asarray((in_scope & vocabulary.among(english.NEGATORS)[before]).any(1))


def _neighbours(scores: Floats, reviews: Ints) -> Floats:
    """The mean score of the sentences on either side, in the same review."""
    together = (reviews[1:] == reviews[:-1])[:, None]
    total = np.zeros_like(scores)
    total[1:] += scores[:-1] * together
    total[:-1] += scores[1:] * together
    return total / 2


def _rest_of_review(scores: Floats, reviews: Ints) -> Floats:
    rest: Floats = (np.bincount(reviews, scores)[reviews] - scores) / np.bincount(reviews)[reviews]
    return rest
