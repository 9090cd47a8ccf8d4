"""A vector for each wording, so that paraphrases lie close together.

The encoder reads the commonest words and wordings, and a rarer wording is the sum of its words.
So the time that it takes is bounded. Without an encoder, a word is the letters of its stem.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import HashingVectorizer

from absa_core.common.arrays import Floats, Ints, Ragged, unit
from absa_core.grouping.encoder import SentenceEncoder
from absa_core.grouping.wording import Wording

ENCODED_WORDS = 3_500
ENCODED_WORDINGS = 2_000
DIMENSIONS = 384
VAGUE_WEIGHT = 0.5
"""Of "terrible" in "terrible smell"."""


@dataclass(frozen=True, slots=True)
class Vectors:
    """Each row of `parts` weighs the rows of `basis` that make up one wording."""

    parts: sparse.csr_array
    basis: Floats

    def __getitem__(self, wordings: Ints) -> Floats:
        distinct, places = np.unique(wordings, return_inverse=True)
        return unit(self.parts[distinct] @ self.basis)[places]


def embed(wordings: Sequence[Wording], worth: Floats, encoder: SentenceEncoder | None) -> Vectors:
    """`worth` says which wordings most deserve the encoder's time."""
    by_word: Counter[str] = Counter()
    languages = {}
    for wording, value in zip(wordings, worth.tolist(), strict=True):
        for word in wording.words:
            by_word[word] += value
            languages[word] = wording.language
    words = [word for word, _ in by_word.most_common()]
    stems = [languages[word].stem(word) for word in words]
    basis = _spelt(stems)
    numbers = {word: number for number, word in enumerate(words)}
    rows = [[numbers[word] for word in wording.words] for wording in wordings]
    weights = np.where(
        [it in languages[w].vague for w, it in zip(words, stems, strict=True)], VAGUE_WEIGHT, 1
    )
    if encoder and words:
        ranked = np.argsort(-worth, kind="stable").tolist()
        whole = [it for it in ranked if worth[it] and _more_than_a_word(wordings[it])]
        whole = whole[:ENCODED_WORDINGS]
        read = words[:ENCODED_WORDS]
        texts = [*read, *(wordings[it].text for it in whole)]
        encoded = unit(encoder.encode(texts) - _common_part(encoder))
        encoded = with_spelling(encoded, texts, encoder.spelling_share)
        basis = np.vstack([encoded[: len(read)], basis[len(read) :], encoded[len(read) :]])
        weights = np.append(weights, np.ones(len(whole)))
        for number, wording in enumerate(whole, len(words)):
            rows[wording] = [number]
    flat = Ragged.of(rows)
    entries = weights[flat.values].astype(np.float32), flat.values, flat.bounds
    return Vectors(sparse.csr_array(entries, shape=(len(rows), len(basis))), basis)


def with_spelling(vectors: Floats, texts: Sequence[str], share: float) -> Floats:
    """So that this `share` of the cosine between two texts is that between their letters."""
    if not share:
        return vectors
    return unit((1 - share) ** 0.5 * vectors + share**0.5 * _spelt(texts))


def _more_than_a_word(wording: Wording) -> bool:
    """Its `words` lack negators and accents, which the encoder should read."""
    return " " in wording.key or not wording.text.isascii()


def _spelt(stems: Sequence[str]) -> Floats:
    if not stems:
        return np.zeros((0, DIMENSIONS), np.float32)
    hashing = HashingVectorizer(
        analyzer="char_wb", ngram_range=(3, 5), n_features=DIMENSIONS, dtype=np.float32
    )
    return np.asarray(hashing.transform(stems).toarray())


def _common_part(encoder: SentenceEncoder) -> Floats:
    """What all short texts share. It is not taken from the reviews, which may all be alike."""
    size = encoder.tokenizer.get_vocab_size()
    words = [encoder.tokenizer.decode([it]) for it in range(size // 15, size // 3, size // 400)]
    return np.asarray(encoder.encode(words).mean(axis=0))
