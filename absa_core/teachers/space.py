"""The students' vocabulary and their frozen word vectors."""

from dataclasses import dataclass

import numpy as np

from absa_core.arrays import Floats, Ints, unit
from absa_core.teachers.encoding import Encoding
from absa_core.linear import main_axes, ridge
from absa_core.text.vocabulary import PADDING, RESERVED, Vocabulary
from absa_core.topics.embedding import Embedding

# A word seen this often is trusted half on the corpus, half on what the encoder suggests.
_HALF_TRUST = 10
_LENGTH = 3.0


@dataclass(frozen=True, slots=True)
class Space:
    """The embedding's terms keep their numbers; the encoder's further words follow.

    `local` are unit vectors from the corpus. `encoded` are the encoder's, centred; they have no
    columns where no encoder ran.
    """

    vocabulary: Vocabulary
    counts: Ints
    local: Floats
    encoded: Floats
    seeds: Ints

    @classmethod
    def of(cls, embedding: Embedding, encoding: Encoding | None) -> "Space":
        words = encoding.words if encoding else []
        vocabulary = Vocabulary.of([*embedding.vocabulary.terms, *words])
        added = len(vocabulary) - len(embedding.vocabulary)
        counts = np.pad(embedding.counts, (0, added))
        local = np.pad(unit(embedding.vectors), ((0, added), (0, 0)))
        encoded = np.zeros(
            (len(vocabulary), encoding.word_vectors.shape[1] if encoding else 0), np.float32
        )
        if encoding:
            encoded[vocabulary.look_up(words)] = encoding.word_vectors - encoding.word_vectors.mean(
                0
            )
            for parts, phrase in vocabulary.phrases:
                encoded[phrase] = encoded[parts].mean(0)
            often = np.argsort(-counts, kind="stable")[: max(50, (counts >= _HALF_TRUST).sum())]
            guessed = unit(ridge(encoded[often], local[often], encoded, 3.0))
            trust = (counts / (counts + _HALF_TRUST)).astype(np.float32)[:, None]
            local = unit(trust * local + (1 - trust) * guessed)
        return cls(vocabulary, counts, local, encoded, embedding.seeds)

    def for_students(self, encoder_dimensions: int) -> Floats:
        """Both views side by side, at the precision that the model folder stores."""
        local = self.local.copy()
        # Punctuation is never a centre word, yet a CNN needs to tell the marks apart.
        marks = np.array([not any(map(str.isalnum, term)) for term in self.vocabulary.terms])
        marks[: len(RESERVED)] = True
        local[marks] = unit(np.random.default_rng(0).normal(size=(marks.sum(), local.shape[1])))
        vectors = _LENGTH * np.hstack([local, unit(main_axes(self.encoded, encoder_dimensions))])
        vectors[PADDING] = 0
        return vectors.astype(np.float16)
