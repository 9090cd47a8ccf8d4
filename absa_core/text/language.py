"""Tell the reviews that are not in English, with CLD2."""

from collections.abc import Sequence

import numpy as np
import pycld2

from absa_core.common.arrays import Flags, Ints
from absa_core.text import english
from absa_core.text.corpus import Corpus

# English prose is about half function words. Above this share the detector is not asked.
_PLAINLY_ENGLISH = 0.3


def not_english(texts: Sequence[str], corpus: Corpus, known: Flags | None = None) -> Flags:
    """Flag the texts. `known` flags the corpus's words that a model has met.

    CLD2 names a language for very short texts only when told to guess, and then takes "very fast"
    for Danish. So it may guess only where a third of the words are strange to the model.
    """
    tokens, owners = corpus.sentences.values, corpus.reviews[corpus.sentences.owners]

    def count(flags: Flags) -> Ints:
        return np.bincount(owners[flags[tokens]], minlength=len(texts))

    letters = np.array([word.isalpha() for word in corpus.words], bool)
    function = np.array([word in english.FUNCTION_WORDS for word in corpus.words], bool)
    words = count(letters)
    strange = count(letters & ~known) if known is not None else np.zeros(len(texts))
    flags = np.zeros(len(texts), bool)
    for row in np.flatnonzero(count(function) < _PLAINLY_ENGLISH * words).tolist():
        if words[row] >= 3 or (strange[row] == words[row] and not texts[row].isascii()):
            # CLD2 refuses control characters.
            text = "".join(c if c.isprintable() else " " for c in texts[row][:1000])
            guess = bool(3 * strange[row] >= words[row])
            flags[row] = pycld2.detect(text, bestEffort=guess)[2][0][1] not in ("en", "un")
    return flags
