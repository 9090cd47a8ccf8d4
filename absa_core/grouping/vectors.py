"""A vector for each wording, so that paraphrases lie close together.

The encoder reads the commonest words and wordings, and a rarer wording is the sum of its words.
So the time that it takes is bounded. Without an encoder, a word is the letters of its stem.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import HashingVectorizer

from absa_core.common.arrays import Floats, Ints, Ragged, unit
from absa_core.grouping.encoder import SentenceEncoder
from absa_core.grouping.evidence import Evidence
from absa_core.grouping.wording import Wording

ENCODED_WORDS = 3_500
ENCODED_WORDINGS, MANY_WORDINGS = 1_400, 2_000
DIMENSIONS = 384
VAGUE_WEIGHT = 0.5
"""Of "terrible" in "terrible smell"."""

SHARE_POWER = 2
"""Of the share of a word's sentences that complain, in its weight: "tasted like cardboard" is about
the cardboard."""

_FEW = 24


@dataclass(frozen=True, slots=True)
class Vectors:
    """Each row of `parts` weighs the rows of `basis` that make up one wording.

    `stems` has the row of `basis` for the commonest word of each stem.
    """

    parts: sparse.csr_array
    basis: Floats
    stems: Mapping[str, int]

    def __getitem__(self, wordings: Ints) -> Floats:
        if 0 < len(wordings) <= _FEW:
            # SciPy takes longer to start than to multiply, and names ask for a few at a time.
            parts, ends = self.parts, np.append(0, 1) + np.asarray(wordings)[:, None]
            spans = parts.indptr[ends].tolist()
            sums = [parts.data[a:b] @ self.basis[parts.indices[a:b]] for a, b in spans]
            return unit(np.array(sums))
        distinct, places = np.unique(wordings, return_inverse=True)
        return unit(self.parts[distinct] @ self.basis)[places]

    def means(self, shares: sparse.csr_array, wordings: Ints) -> Floats:
        """The product of `shares` and the vectors of `wordings`, of which most are repeats."""
        distinct, places = np.unique(wordings, return_inverse=True)
        entries = shares.data, places[shares.indices], shares.indptr
        return np.asarray(
            sparse.csr_array(entries, (shares.shape[0], len(distinct))) @ self[distinct]
        )


def embed(
    wordings: Sequence[Wording],
    worth: Floats,
    encoder: SentenceEncoder | None,
    evidence: Evidence | None,
) -> Vectors:
    """`worth` says which wordings most deserve the encoder's time."""
    by_word: Counter[str] = Counter()
    languages = {}
    for wording, value in zip(wordings, worth.tolist(), strict=True):
        for word in wording.words:
            by_word[word] += value
            languages[word] = wording.language
    words = [word for word, _ in by_word.most_common()]
    stems = [languages[word].stem(word) for word in words]
    basis = _spelt(stems[ENCODED_WORDS if encoder else 0 :])
    numbers = {word: number for number, word in enumerate(words)}
    rows = [[numbers[word] for word in wording.words] for wording in wordings]
    weights = np.where(
        [
            it in languages[w].vague or it in languages[w].linking
            for w, it in zip(words, stems, strict=True)
        ],
        VAGUE_WEIGHT,
        1,
    )
    flat = Ragged.of(rows)
    entries = weights[flat.values]
    if evidence:
        stance = np.array([it.stance for it in wordings], int)[flat.owners]
        entries = entries * evidence.of_stems(stems)[flat.values, stance] ** SHARE_POWER
    owners, columns = flat.owners, flat.values
    if encoder and words:
        ranked = np.argsort(-worth, kind="stable")
        # Among many, one that a single complaint uses is not worth the time.
        ranked = ranked[worth[ranked] > (len(ranked) > MANY_WORDINGS)]
        longer = (it for it in ranked.tolist() if _more_than_a_word(wordings[it]))
        whole = np.fromiter(islice(longer, ENCODED_WORDINGS), int)
        read = words[:ENCODED_WORDS]
        texts = [*read, *(wordings[it].text for it in whole)]
        encoded = unit(encoder.encode(texts) - _common_part(encoder))
        encoded = with_spelling(encoded, texts, encoder.spelling_share)
        basis = np.vstack([encoded[: len(read)], basis, encoded[len(read) :]])
        summed = ~np.isin(owners, whole)
        entries = np.append(entries[summed], np.ones(len(whole)))
        owners = np.append(owners[summed], whole)
        columns = np.append(columns[summed], len(words) + np.arange(len(whole)))
    parts = sparse.csr_array(
        (entries.astype(np.float32), (owners, columns)), (len(rows), len(basis))
    )
    firsts = {stem: number for number, stem in reversed(list(enumerate(stems)))}
    return Vectors(parts, basis, firsts)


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
