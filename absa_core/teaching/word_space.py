"""The students' vocabulary and their frozen word vectors."""

from dataclasses import dataclass

import numpy as np

from absa_core.common.arrays import Floats, Ints, unit
from absa_core.common.linear import main_axes, ridge
from absa_core.teaching.encoding import Encoding
from absa_core.teaching.teacher import bags
from absa_core.text.corpus import Corpus
from absa_core.text.vocabulary import PADDING, RESERVED, Vocabulary
from absa_core.topics.embedding import Embedding

# A word seen this often is trusted half on the corpus, half on what the encoder suggests.
_HALF_TRUST = 10
_LENGTH = 3.0


@dataclass(frozen=True, slots=True)
class Space:
    """The embedding's terms keep their numbers; the encoder's further words follow.

    Each view has unit rows. `local` comes from the corpus alone. `encoded` is the encoder's view of
    the word by itself, and `in_context` adds its view of the sentences that hold the word, which
    settles senses such as a laptop's "keys". Those two have no columns where no encoder ran.
    """

    vocabulary: Vocabulary
    counts: Ints
    local: Floats
    encoded: Floats
    in_context: Floats
    seeds: Ints

    @classmethod
    def of(cls, embedding: Embedding, encoding: Encoding | None, corpus: Corpus) -> "Space":
        local = unit(embedding.vectors)
        if encoding is None:
            none = local[:, :0]
            return cls(embedding.vocabulary, embedding.counts, local, none, none, embedding.seeds)
        vocabulary = Vocabulary.of([*embedding.vocabulary.terms, *encoding.words])
        added = len(vocabulary) - len(embedding.vocabulary)
        counts, local = np.pad(embedding.counts, (0, added)), np.pad(local, ((0, added), (0, 0)))

        encoded = np.zeros((len(vocabulary), encoding.word_vectors.shape[1]), np.float32)
        encoded[vocabulary.look_up(encoding.words)] = (
            encoding.word_vectors - encoding.word_vectors.mean(0)
        )
        for parts, phrase in vocabulary.phrases:
            encoded[phrase] = encoded[parts].mean(0)
        encoded = unit(encoded)

        rows = vocabulary.merge(vocabulary.words(corpus.take(encoding.chosen)))
        holders = bags(rows, (rows.lengths / 10)[rows.owners] ** -0.5, len(vocabulary)).T
        contexts = unit(holders @ unit(encoding.sentences - encoding.sentences.mean(0)))
        in_context = unit(_completed(contexts, holders.sum(1), encoded) + 0.7 * encoded)
        return cls(
            vocabulary,
            counts,
            _completed(local, counts, encoded),
            encoded,
            in_context,
            embedding.seeds,
        )

    @property
    def meanings(self) -> Floats:
        """The view in which words of one aspect lie closest together."""
        return unit(np.hstack([self.local, self.in_context]))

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


def _completed(view: Floats, counts: Ints, encoded: Floats) -> Floats:
    """Where the corpus has little of a word, guess its row from the encoder's vector."""
    often = np.argsort(-counts, kind="stable")[: max(50, (counts >= _HALF_TRUST).sum())]
    guessed = unit(ridge(encoded[often], view[often], encoded, 3.0))
    trust = (counts / (counts + _HALF_TRUST)).astype(np.float32)[:, None]
    return unit(trust * view + (1 - trust) * guessed)
