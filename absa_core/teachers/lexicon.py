"""What each word is by itself: a noun or not, of which aspect if any, an opinion or not."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.special import expit, softmax

from absa_core.arrays import Floats, Ints, Ragged, unit
from absa_core.storage.columns import read_columns, write_columns
from absa_core.teachers.labels import SoftLabels
from absa_core.teachers.space import Space
from absa_core.text import english
from absa_core.text.usage import ADJECTIVE, NOUN, word_classes
from absa_core.text.vocabulary import PADDING
from absa_core.topics.seeds import ASPECT, SENTIMENT, seed_means

K = dict(margin=0.0, tau=0.04, near=3, top=0.5, pol=0.25, ptau=0.05, adj=0.15, floor=0.1)


@dataclass(frozen=True, slots=True)
class Lexicon:
    """One row a term. `usage` has the columns NOUN, ADJECTIVE and VERB."""

    usage: Floats
    aspects: SoftLabels
    opinion: Floats

    def write(self, path: Path) -> None:
        write_columns(
            path,
            usage=self.usage,
            aspects=self.aspects.classes,
            presence=self.aspects.presence,
            opinion=self.opinion,
        )

    @classmethod
    def read(cls, path: Path) -> "Lexicon":
        read = read_columns(path)
        return cls(read["usage"], SoftLabels(read["aspects"], read["presence"]), read["opinion"])


def build_lexicon(
    space: Space, vectors: Floats, words: Ragged, prior: Floats, neutral: Ints
) -> Lexicon:
    """`words` are the corpus's sentences without phrases; `prior` is a logit for each aspect."""
    vocabulary, seeds, directions = space.vocabulary, space.seeds, space.meanings
    usage = word_classes(words, vocabulary, vectors)
    own = seeds[seeds[:, 1] == ASPECT]
    nearness = directions @ unit(seed_means(seeds, directions, ASPECT)).T
    general = np.setdiff1d(_general_words(space, words), own[:, 0])
    background = np.sort(directions @ directions[general].T, axis=1)[:, -K["near"] :].mean(1)
    lead = nearness.max(1) - np.maximum(background * K["top"], K["floor"])
    presence = expit((lead - K["margin"]) / K["tau"]) * vocabulary.content
    classes = softmax(20 * nearness + prior, axis=1)
    presence[general] = 0
    presence[own[:, 0]], classes[own[:, 0]] = 1, np.eye(classes.shape[1])[own[:, 2]]

    poles = unit(seed_means(seeds, directions, SENTIMENT))
    strength = (directions @ poles.T).max(1) + K["adj"] * (usage[:, ADJECTIVE] - usage[:, NOUN])
    opinion = expit((strength - K["pol"]) / K["ptau"]) * vocabulary.content
    opinion[seeds[seeds[:, 1] == SENTIMENT, 0]] = 1
    opinion[neutral] = 0
    return Lexicon(usage, SoftLabels(classes, presence), opinion)


def _general_words(space: Space, words: Ragged) -> Ints:
    """Words of no aspect: everyday ones, the sentiment seeds, and names for the thing reviewed."""
    vocabulary = space.vocabulary
    after_this = words.values[vocabulary.among(["this"])[words.shifted(-1, PADDING)]]
    counts = np.bincount(after_this, minlength=len(vocabulary)) * vocabulary.content
    general = vocabulary.among(english.EVERYDAY_WORDS) | (counts > max(3, 0.02 * counts.sum()))
    general[space.seeds[space.seeds[:, 1] == SENTIMENT, 0]] = True
    return np.flatnonzero(general)
