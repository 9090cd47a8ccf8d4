"""The terms of a corpus that name a thing one could have an opinion of."""

import re

import numpy as np

from absa_core.common.arrays import Floats, Ints, Ragged
from absa_core.text.usage import NOUN, word_classes
from absa_core.text.vocabulary import Vocabulary

# Nouns that name no subject in any domain.
_VAGUE = """time thing way bit kind sort day night week month year hour minute moment couple rest
part end fact point reason star review people person friend wife husband best worst last next past
top whole try half today little problem issue experience min hr twenty thirty forty fifty hundred"""
_MIN_NOUN_SHARE = 0.6


def singular(term: str) -> str:
    """A key that a noun shares with its regular plural; not always a word."""
    return re.sub(r"(?<=..)(?:ie|y)$|(?<=ss|sh|ch|.x)e$", "", re.sub(r"(?<=\w\w[^s])s$", "", term))


_VAGUE_KEYS = frozenset(map(singular, _VAGUE.split()))


def is_everyday(term: str) -> bool:
    return singular(term) in _VAGUE_KEYS


def find_things(
    sentences: Ragged, vocabulary: Vocabulary, min_count: int, vectors: Floats | None = None
) -> Ints:
    """Their numbers, the commonest first. Word vectors help to tell which rare words are nouns."""
    counts = np.bincount(sentences.values, minlength=len(vocabulary))
    if not counts.any():
        return counts[:0]
    if vectors is None:
        vectors = np.zeros((len(vocabulary), 1), np.float32)
    is_noun = word_classes(sentences, vocabulary, vectors)[:, NOUN] >= _MIN_NOUN_SHARE
    nouns = np.flatnonzero(is_noun & (counts >= min_count))
    things = np.array([it for it in nouns if not is_everyday(vocabulary.terms[it])], int)
    return things[np.argsort(-counts[things], kind="stable")]
