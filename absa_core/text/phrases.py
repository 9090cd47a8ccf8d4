"""Mine phrases by AutoPhrase's four criteria, and find them again in any text."""

from collections.abc import Sequence

import numpy as np

from absa_core.common.arrays import Flags, Ints, Ragged
from absa_core.config import PhraseSettings
from absa_core.text import english
from absa_core.text.corpus import Corpus


def mine_phrases(corpus: Corpus, settings: PhraseSettings) -> list[str]:
    """Return the corpus's phrases, their words joined by a space."""
    counts = _frequent_grams(corpus, settings)
    total = len(corpus.sentences.values)

    def concordance(gram: tuple[int, ...]) -> float:
        """Normalised pointwise mutual information, across the weakest split."""
        apart = max(counts[gram[:cut]] * counts[gram[cut:]] for cut in range(1, len(gram)))
        return float(np.log(counts[gram] * total / apart) / np.log(total / counts[gram]))

    content = [english.is_content(word) for word in corpus.words]
    # Informative: it starts and ends on a word that means something by itself.
    good = {
        gram
        for gram in counts
        if len(gram) > 1
        and content[gram[0]]
        and content[gram[-1]]
        and concordance(gram) >= settings.min_concordance
    }
    # Complete: it is not just a piece of one longer phrase.
    pieces = {
        piece
        for gram in good
        for piece in (gram[1:], gram[:-1])
        if counts[gram] > settings.max_nested_share * counts[piece]
    }
    return sorted(" ".join(corpus.words[word] for word in gram) for gram in good - pieces)


def _frequent_grams(corpus: Corpus, settings: PhraseSettings) -> dict[tuple[int, ...], int]:
    """Count frequent word sequences. Only one whose start is frequent can be so itself."""
    tokens, size = corpus.sentences.values, len(corpus.words)
    word_counts = corpus.counts()
    grams: list[tuple[int, ...]] = [(word,) for word in range(size)]
    counts = dict(zip(grams, word_counts.tolist(), strict=True))
    usable = (word_counts >= settings.min_count) & [word.isalnum() for word in corpus.words]
    continues = _continues(corpus.sentences, usable[tokens])
    places = np.flatnonzero(usable[tokens])
    numbers = tokens[places]
    for step in range(1, settings.max_words):
        open_ = continues[places + step]
        places = places[open_]
        keys = numbers[open_].astype(np.int64) * size + tokens[places + step]
        distinct, found = np.unique(keys, return_counts=True)
        distinct, found = distinct[found >= settings.min_count], found[found >= settings.min_count]
        grams = [(*grams[key // size], key % size) for key in distinct.tolist()]
        counts.update(zip(grams, found.tolist(), strict=True))
        numbers, known = _look_up(distinct, keys)
        places, numbers = places[known], numbers[known]
    return counts


def _continues(sentences: Ragged, usable: Flags) -> Flags:
    """Flag the tokens that may extend a phrase, with one more flag for the place past the end."""
    flags = np.append(usable, False)
    flags[sentences.bounds] = False
    return flags


def _look_up(sorted_keys: Ints, keys: Ints) -> tuple[Ints, Flags]:
    places = np.searchsorted(sorted_keys, keys)
    return places, np.append(sorted_keys, -1)[places] == keys


class PhraseMatcher:
    """Replaces runs of word numbers by their phrase's number, leftmost and longest first."""

    def __init__(self, phrases: Sequence[tuple[Sequence[int], int]], size: int) -> None:
        # A trie in sorted arrays. Nodes below `size` are the first words themselves.
        edges: dict[int, int] = {}
        ends: dict[int, int] = {}
        for words, number in phrases:
            node = words[0]
            for word in words[1:]:
                node = edges.setdefault(node * size + word, size + len(edges))
            ends[node] = number
        self._size = size
        self._keys = np.array(sorted(edges), np.int64)
        self._children = np.array([edges[key] for key in sorted(edges)], np.int64)
        self._phrases = np.full(size + len(edges), -1)
        self._phrases[list(ends)] = list(ends.values())
        self._has_children = np.zeros(size + len(edges), bool)
        self._has_children[self._keys // size] = True

    def merge(self, sentences: Ragged) -> Ragged:
        tokens = sentences.values
        continues = _continues(sentences, np.ones(len(tokens), bool))
        merged, lengths = tokens.copy(), np.ones(len(tokens), np.int32)
        places: Ints = np.arange(len(tokens))
        nodes, step = tokens.astype(np.int64), 1
        while len(places):
            open_ = self._has_children[nodes] & continues[places + step]
            places = places[open_]
            edge, known = _look_up(self._keys, nodes[open_] * self._size + tokens[places + step])
            places, nodes, step = places[known], self._children[edge[known]], step + 1
            whole = self._phrases[nodes] >= 0
            merged[places[whole]], lengths[places[whole]] = self._phrases[nodes[whole]], step
        keep, free = np.ones(len(tokens), bool), 0
        starts = np.flatnonzero(lengths > 1)
        for start, length in zip(starts.tolist(), lengths[starts].tolist(), strict=True):
            if start >= free:
                free = start + length
                keep[start + 1 : free] = False
        return Ragged(merged, sentences.bounds).where(keep)
