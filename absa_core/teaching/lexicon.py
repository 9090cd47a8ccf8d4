"""What each word is by itself: a noun or not, of which aspect if any, an opinion or not."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.special import expit, softmax

from absa_core.common.arrays import Floats, Ints, Ragged, unit
from absa_core.common.soft_labels import SoftLabels
from absa_core.storage.columns import read_columns, write_columns
from absa_core.text import english
from absa_core.text.usage import ADJECTIVE, NOUN, word_classes
from absa_core.text.vocabulary import PADDING
from absa_core.topics.embedding import Embedding
from absa_core.topics.seeds import ASPECT, SENTIMENT, seed_means

# How far, in cosine, a word must lead to belong to an aspect, and how soft that edge is.
_LEAD, _SOFTNESS = 0.32, 0.04


@dataclass(frozen=True, slots=True)
class Lexicon:
    """One row a term. `usage` has the columns NOUN, ADJECTIVE and VERB.

    `opinion` is the chance that the term judges something, and `polarity` which way, from -1 to 1.
    """

    usage: Floats
    aspects: SoftLabels
    opinion: Floats
    polarity: Floats

    def write(self, path: Path) -> None:
        write_columns(
            path,
            usage=self.usage,
            aspects=self.aspects.classes,
            presence=self.aspects.presence,
            opinion=self.opinion,
            polarity=self.polarity,
        )

    @classmethod
    def read(cls, path: Path) -> "Lexicon":
        read = read_columns(path)
        return cls(
            read["usage"],
            SoftLabels(read["aspects"], read["presence"]),
            read["opinion"],
            read["polarity"],
        )


def build_lexicon(
    topics: Embedding, vectors: Floats, words: Ragged, prior: Floats, neutral: Ints
) -> Lexicon:
    """`words` are the corpus's sentences without phrases; `prior` is a logit for each aspect."""
    usage = word_classes(words, topics.vocabulary, vectors)
    opinion, polarity = _opinions(topics, usage)
    opinion[neutral] = 0
    return Lexicon(usage, _aspects(topics, _general_words(topics, words), prior), opinion, polarity)


def _aspects(topics: Embedding, general: Ints, prior: Floats) -> SoftLabels:
    """A word belongs to an aspect if it is near its seeds, and not as near to anything else."""
    meanings, own = unit(topics.vectors), topics.seeds[topics.seeds[:, 1] == ASPECT]
    groups = [meanings[own[own[:, 2] == aspect, 0]] for aspect in range(len(prior))]
    scores = np.column_stack(
        [
            0.7 * meanings @ unit(group.mean(0)) + 0.3 * (meanings @ group.T).max(1)
            for group in groups
        ]
    )
    scores += 0.7 * _breadth(groups) + 0.02 * (prior - prior.mean())
    ranked = np.sort(np.pad(scores, ((0, 0), (1, 0))), axis=1)
    general = np.setdiff1d(general, own[:, 0])
    background = np.sort(meanings @ meanings[general].T, axis=1)[:, -3:].mean(1)
    lead = ranked[:, -1] - 0.2 * ranked[:, -2] - 0.3 * background - _LEAD
    presence, classes = (
        expit(lead / _SOFTNESS) * topics.vocabulary.content,
        softmax(20 * scores, axis=1),
    )
    presence[general] = 0
    presence[own[:, 0]], classes[own[:, 0]] = 1, np.eye(len(prior))[own[:, 2]]
    return SoftLabels(classes, presence)


def _breadth(groups: Sequence[Floats]) -> Floats:
    """How much less alike each aspect's seeds are than those of the others.

    Seeds such as "sushi" and "spicy" mark out a wide aspect, whose words lie far from its centre.
    """
    several = [aspect for aspect, group in enumerate(groups) if len(group) > 2]
    alike = np.array(
        [(groups[a] * unit(groups[a].sum(0) - groups[a])).sum(1).mean() for a in several]
    )
    breadth = np.zeros(len(groups))
    if several:
        breadth[several] = (alike.mean() - alike).clip(-0.1, 0.3)
    return breadth


def _opinions(topics: Embedding, usage: Floats) -> tuple[Floats, Floats]:
    """Opinion words lie near the sentiment seeds or far along their axis, and are seldom nouns."""
    view = unit(topics.vectors)
    poles = unit(seed_means(topics.seeds, view, SENTIMENT))
    leaning = view @ unit(poles[0] - poles[1])
    signs = np.column_stack([(view @ poles.T).max(1), np.abs(leaning)])
    common = signs[np.argsort(-topics.counts, kind="stable")[:3000]]
    strength = ((signs - common.mean(0)) / (common.std(0) + 1e-6)).mean(1)
    opinion: Floats = expit(2.5 * (strength + usage[:, ADJECTIVE] - usage[:, NOUN] - 1))
    terms, _, labels = topics.seeds[topics.seeds[:, 1] == SENTIMENT].T
    polarity = (leaning / (np.abs(leaning[terms]).mean() + 1e-6)).clip(-1, 1)
    opinion[terms], polarity[terms] = 1, 1 - 2 * labels
    return opinion * topics.vocabulary.content, polarity


def _general_words(topics: Embedding, words: Ragged) -> Ints:
    """Words of no aspect: everyday ones, the sentiment seeds, and names for the thing reviewed."""
    vocabulary = topics.vocabulary
    after_this = words.values[vocabulary.among(["this"])[words.shifted(-1, PADDING)]]
    counts = np.bincount(after_this, minlength=len(vocabulary)) * vocabulary.content
    general = vocabulary.among(english.EVERYDAY_WORDS) | (counts > max(3, 0.02 * counts.sum()))
    general[topics.seeds[topics.seeds[:, 1] == SENTIMENT, 0]] = True
    return np.flatnonzero(general)
