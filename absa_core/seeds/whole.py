"""Words for the business or the product itself, which are no aspect of it."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from absa_core.seeds.aspects_file import TEMPLATES, template
from absa_core.text.corpus import Corpus
from absa_core.text.things import singular

SAMPLED_REVIEWS = 5_000
MIN_CAPITALISED = 0.6
MIN_POINTED_AT = 0.12
"""The share of a word's uses that follow "this": "this place", "these shoes"."""

_MID_SENTENCE_WORD = re.compile(r"(?<=[a-z,] )[^\W\d_]+")


def names_of_the_whole(texts: Sequence[str], corpus: Corpus) -> set[str]:
    """Proper names and what reviewers call "this ...", each as `singular` gives it."""
    pointers = np.array([word in ("this", "these") for word in corpus.words] + [False])
    after = pointers[corpus.sentences.shifted(-1, -1)]
    pointed = np.bincount(corpus.sentences.values, after, len(corpus.words))
    often = np.flatnonzero(pointed >= np.maximum(MIN_POINTED_AT * corpus.counts(), 3))
    proper = _proper_names(texts[:: len(texts) // SAMPLED_REVIEWS + 1])
    # "At this price" points too.
    aspects = {singular(it) for name in TEMPLATES for it in template(name).aspects}
    return set(map(singular, [*proper, *(corpus.words[it] for it in often)])) - aspects


def _proper_names(texts: Sequence[str]) -> set[str]:
    """In lower case, the words that mostly have a capital inside a sentence; not "TV"."""
    spellings = Counter(word for text in texts for word in _MID_SENTENCE_WORD.findall(text))
    uses: Counter[str] = Counter()
    capitalised: Counter[str] = Counter()
    for word, count in spellings.items():
        uses[word.lower()] += count
        capitalised[word.lower()] += count * (word[0].isupper() and not word.isupper())
    return {word for word, count in uses.items() if capitalised[word] >= MIN_CAPITALISED * count}
