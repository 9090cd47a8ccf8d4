"""What the baselines of JASen's table learn from: a corpus, seed words and skip-gram vectors."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from absa_core.common.arrays import Floats, Ints, Ragged, unit
from absa_core.records import POLARITIES, Seeds
from absa_core.text.sentences import split
from absa_core.topics.embedding import Embedding
from absa_core.topics.seeds import ASPECT, SENTIMENT, seed_means

Classify = Callable[[list[str]], list[str]]

AXES = {"aspect": ASPECT, "sentiment": SENTIMENT}


@dataclass(frozen=True)
class SeedTask:
    """Give a sentence its aspect, or its sentiment, as `name` says. `texts` are the corpus's."""

    name: str
    texts: list[str]
    seeds: Seeds
    embedding: Embedding
    seed: int

    @property
    def seed_words(self) -> Mapping[str, tuple[str, ...]]:
        if self.name == "sentiment":
            return {polarity: self.seeds.sentiments[polarity] for polarity in POLARITIES}
        return {aspect: (aspect, *words) for aspect, words in self.seeds.aspects.items()}

    @cached_property
    def sentences(self) -> Ragged:
        return self.encode(self.texts)

    def encode(self, texts: list[str]) -> Ragged:
        """Each text's terms, without those that the corpus lacks."""
        vocabulary = self.embedding.vocabulary
        terms = vocabulary.merge(vocabulary.words(split(texts, whole=True)))
        return terms.where(self.embedding.counts[terms.values] > 0)

    def content(self, sentences: Ragged) -> Ragged:
        return sentences.where(self.embedding.vocabulary.content[sentences.values])

    def seed_terms(self, name: str) -> list[Ints]:
        """The seeds of each class of the task `name`."""
        rows = self.embedding.seeds[self.embedding.seeds[:, 1] == AXES[name]]
        return [rows[rows[:, 2] == label, 0] for label in range(rows[:, 2].max() + 1)]

    def class_vectors(self, vectors: Floats) -> Floats:
        """The direction of each class's mean seed."""
        return unit(seed_means(self.embedding.seeds, vectors, AXES[self.name]))

    def best_classes(self, scores: Floats) -> list[str]:
        names = list(self.seed_words)
        return [names[label] for label in np.argmax(scores, axis=1)]
