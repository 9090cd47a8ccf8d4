"""What the reviews say of a set of seeds, before a model is trained on them."""

import difflib
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from absa_core.common.arrays import Floats, unit
from absa_core.common.progress import Progress, no_progress, part_of
from absa_core.config import Settings
from absa_core.grouping.languages import language
from absa_core.records import Seeds
from absa_core.seeds.found import Found
from absa_core.seeds.word_space import WordSpace
from absa_core.text import english
from absa_core.text.corpus import Corpus
from absa_core.text.rules import ENGLISH
from absa_core.text.things import singular
from absa_core.text.tokens import words_of

SUGGESTIONS = 5
RARE = 5
"""A word with fewer uses may be a slip."""

NEAR = 0.2
"""The least cosine between a suggestion and its aspect."""

MIN_LEAD = 0.1
"""How much higher a word's cosine to one aspect must be than to another, to belong to it."""

Groups = dict[str, dict[str, Floats]]
"""The vector of each seed that could be placed, by aspect."""


@dataclass(frozen=True, slots=True)
class Seed:
    word: str
    reviews: int
    did_you_mean: str | None
    pulls_toward: str | None = None


@dataclass(frozen=True, slots=True)
class Suggestion:
    word: str
    reviews: int


@dataclass(frozen=True, slots=True)
class Advice:
    """By name: the seeds of each aspect (its name first) and sentiment, and words worth adding.

    `found` is what a preview of `sentences` sentences gives each aspect, and `unlisted` has the
    reasons of its complaints that fit none. The recipe `paper` makes no preview.
    """

    reviews: int
    aspects: dict[str, list[Seed]]
    sentiments: dict[str, list[Seed]]
    suggestions: dict[str, list[Suggestion]]
    sentences: int
    found: dict[str, Found]
    unlisted: list[str]

    def added_to(self, seeds: Seeds) -> Seeds:
        aspects = {
            name: (*words, *(it.word for it in self.suggestions[name]))
            for name, words in seeds.aspects.items()
        }
        return replace(seeds, aspects=aspects)


def advise(
    reviews: pa.Table, seeds: Seeds, settings: Settings, progress: Progress = no_progress
) -> Advice:
    listed = {name: (name, *words) for name, words in seeds.aspects.items()}
    every = [word for words in (*listed.values(), *seeds.sentiments.values()) for word in words]
    terms = {word: " ".join(words_of(word)) for word in every}
    asked = [*filter(None, terms.values()), *seeds.about.values()]
    space = WordSpace.of(reviews, settings, asked, part_of(progress, 0, 0.85))
    previewed = space.preview.findings(seeds.described()) if space.preview else {}
    usage = _Usage(space.corpus)
    found = {it: Seed(it, usage.reviews(term), usage.respelled(term)) for it, term in terms.items()}
    groups: Groups = {}
    for name, words in listed.items():
        for word in words:
            counts = found[word].reviews or word == name
            if counts and terms[word] in space.seeds and not found[word].did_you_mean:
                groups.setdefault(name, {})[word] = space.seeds[terms[word]]
        if seeds.about.get(name) in space.seeds:
            # The description speaks for the name, which then cannot be taken for a stray.
            own = groups.setdefault(name, {})
            own[name] = unit(own.get(name, 0) + space.seeds[seeds.about[name]])
        if name in previewed and not previewed[name].opinions:
            warnings.warn(f"The preview found no opinion on the aspect {name!r}.", stacklevel=2)
        elif not previewed and not any(found[word].reviews for word in words):
            warnings.warn(f"No review holds a seed of the aspect {name!r}.", stacklevel=2)
    # Where a word is seldom judged, its place says little of these reviews.
    placed = {singular(it) for it, n in zip(space.terms, space.counts, strict=True) if n >= RARE}
    strays = {
        word: it for word, it in _remove_strays(groups).items() if singular(terms[word]) in placed
    }
    suggested = _suggestions(space, groups, terms.values())
    return Advice(
        reviews=len(np.unique(space.corpus.reviews)),
        aspects={
            name: [replace(found[it], pulls_toward=strays.get(it)) for it in words]
            for name, words in listed.items()
        },
        sentiments={name: [found[it] for it in words] for name, words in seeds.sentiments.items()},
        suggestions={
            name: [Suggestion(term, usage.reviews(term)) for term in suggested.get(name, [])]
            for name in listed
        },
        sentences=len(space.preview.sample) if space.preview else 0,
        found={name: it for name, it in previewed.items() if name},
        unlisted=previewed[""].reasons if previewed else [],
    )


def _centre(vectors: Iterable[Floats]) -> Floats:
    return unit(np.mean(list(vectors), axis=0))


def _remove_strays(groups: Groups) -> dict[str, str]:
    """Take out the seeds that lie nearer to another aspect than to their fellows, and name it.

    The worst goes first, since one stray seed makes the words like it look stray too.
    """
    strays: dict[str, str] = {}
    while groups:
        names = list(groups)
        centres = np.array([_centre(group.values()) for group in groups.values()])
        pulls = []
        for own, (name, group) in enumerate(groups.items()):
            total = np.sum(list(group.values()), axis=0)
            # A name is more general than its seeds, and so lies near the other names.
            for word in [it for it in group if it != name and len(group) > 1]:
                nearness = centres @ group[word]
                nearness[own] = max(0, unit(total - group[word]) @ group[word])
                if (lead := nearness.max() - nearness[own]) >= MIN_LEAD:
                    pulls.append((lead, name, word, names[nearness.argmax()]))
        if not pulls:
            break
        _, name, word, other = max(pulls)
        strays[word] = other
        del groups[name][word]
    return strays


def _suggestions(space: WordSpace, groups: Groups, taken: Iterable[str]) -> dict[str, list[str]]:
    """Frequent terms that lie near one aspect's seeds and far from the others'."""
    if not groups:
        return {}
    nearness = space.vectors @ np.stack([_centre(it.values()) for it in groups.values()]).T
    # Another form of a seed, or a phrase around one, finds little that the seed does not.
    stem = language(ENGLISH).stem
    used = set(map(stem, taken))
    suggestions: dict[str, list[str]] = {name: [] for name in groups}
    for column, words in enumerate(suggestions.values()):
        near = nearness[:, column]
        lead = near - np.delete(nearness, column, axis=1).max(axis=1, initial=0)
        ranked = np.argsort(-(near + lead) * np.log(space.counts), kind="stable")
        for at in ranked[((near >= NEAR) & (lead >= MIN_LEAD))[ranked]]:
            term = space.terms[at]
            stems = set(map(stem, (term, *term.split(" "))))
            if len(words) < SUGGESTIONS and used.isdisjoint(stems):
                words.append(term)
                used.add(stem(term))
    return suggestions


class _Usage:
    """Counts of words as they stand in the text, whether or not a phrase holds them."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._numbers = {word: number for number, word in enumerate(corpus.words)}
        self._counts = dict(zip(corpus.words, corpus.counts().tolist(), strict=True))
        self._sentences = corpus.sentences.owners

    def reviews(self, term: str) -> int:
        tokens = self._corpus.sentences.values
        first, *rest = (self._numbers.get(word, -1) for word in term.split(" "))
        starts = np.flatnonzero(tokens[: len(tokens) - len(rest)] == first)
        for step, word in enumerate(rest, 1):
            same_sentence = self._sentences[starts + step] == self._sentences[starts]
            starts = starts[same_sentence & (tokens[starts + step] == word)]
        return len(np.unique(self._corpus.reviews[self._sentences[starts]]))

    def respelled(self, term: str) -> str | None:
        """The term with each rare word replaced by a far commoner one that looks like it."""
        spelled = " ".join(map(self._commoner, term.split(" ")))
        return spelled if spelled != term else None

    def _commoner(self, word: str) -> str:
        count = self._counts.get(word, 0)
        if count >= max(RARE, len(self._sentences) // 50_000):
            return word
        enough = max(RARE, 10 * count)
        common = [it for it, n in self._counts.items() if n >= enough and it[0] == word[:1]]
        # A function word is never the seed that was meant.
        common = list(filter(english.is_content, common))
        return next(iter(difflib.get_close_matches(word, common, 1, cutoff=0.8)), word)
