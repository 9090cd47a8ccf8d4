"""Name a cluster by an opinion and a target that its members use: "cold fries"."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
import pandas as pd

from absa_core.common.arrays import Flags, Floats, Ints
from absa_core.grouping.denial import DENIED
from absa_core.grouping.languages import Language
from absa_core.grouping.vectors import Vectors
from absa_core.grouping.wording import Wording
from absa_core.text.things import is_everyday

CANDIDATES = 12
SAME_THING = 0.6
"""Targets this alike are one thing: "bathroom", "restroom"."""

SAME_KIND = 0.4
"""A target this like a name is covered by it: "waiter" by "staff"."""

COVERED = 0.75
"""A name holds a target only if it covers this share of the members' targets."""

MIN_TARGETED = MIN_DENYING = 0.3
SPLIT_SHARE, SPLIT_LIFT, SPLIT_USES = 0.2, 3, 10
"""A thing gets a reason of its own when it has this share and this many of a cluster's opinions,
and its share is this many times what it has of the whole aspect's."""


@dataclass(frozen=True, slots=True)
class Phrases:
    """Distinct pairs of an opinion and a target, by their wordings' numbers, and their uses."""

    opinions: Ints
    targets: Ints
    uses: Ints

    @classmethod
    def of(cls, opinions: Ints, targets: Ints) -> tuple["Phrases", Ints]:
        """The commonest first, and the number of each row's phrase."""
        size = targets.max(initial=0) + 1
        of_row, pairs = pd.factorize(opinions * size + targets, sort=True)
        uses = np.bincount(of_row)
        order = np.argsort(-uses, kind="stable")
        return cls(pairs // size, pairs % size, uses).take(order), np.argsort(order)[of_row]

    def take(self, rows: Ints | Flags) -> "Phrases":
        return Phrases(self.opinions[rows], self.targets[rows], self.uses[rows])


@dataclass(frozen=True, slots=True)
class Namer:
    """For one aspect and sentiment.

    `whole` is the wording of the aspect's name, or 0. `usual` has each wording's share of the
    aspect's targets. `earlier` holds the opinion and target of names to keep, the best first.
    A name is in one language: `main`, if any of its members are.
    """

    wordings: Sequence[Wording]
    vectors: Vectors
    whole: int
    usual: Floats
    earlier: Sequence[tuple[int, int]]
    main: Language

    def parts(self, phrases: Phrases) -> Iterator[tuple[Ints, int, int]]:
        """The rows, opinion and target of each reason that a cluster makes."""
        rows = np.arange(len(phrases.uses))
        while len(rows):
            left = phrases.take(rows)
            said = set(left.opinions.tolist())
            kept = [(opinion, target) for opinion, target in self.earlier if opinion in said]
            target, taken = self._target(left, {it for _, it in kept})
            own = left.take(taken)
            again = (it for it, of in kept if of == target and it in own.opinions)
            opinion = next(again, 0)
            yield rows[taken], *((opinion, target) if opinion else self._name(own, target))
            rows = rows[~taken]

    def gathered(self, phrases: Phrases, target: int) -> tuple[int, int]:
        """The opinion and target for phrases that are not to be split."""
        for opinion, of in self.earlier:
            if opinion and opinion in phrases.opinions and of in (0, *phrases.targets):
                return opinion, of
        return self._name(phrases, target)

    def thing(self, phrases: Phrases) -> int:
        """The target that names a cluster of like targets."""
        numbers, _ = commonest(phrases.targets, phrases.uses)
        kept = [target for opinion, target in self.earlier if not opinion]
        native = [it for it in numbers if self.wordings[it].language is self.main]
        return int(next((it for it in (*kept, self.whole, *native) if it in numbers), numbers[0]))

    def terms(self, phrases: Phrases, count: int) -> list[str]:
        """What the phrases are about, commonest first: their targets, or failing that words."""
        uses: Counter[str] = Counter()
        for opinion, target, times in zip(
            phrases.opinions, phrases.targets, phrases.uses, strict=True
        ):
            thing, said = self.wordings[target], self.wordings[opinion]
            telling = (it for it in said.words if said.language.stem(it) not in said.language.vague)
            for term in telling if thing.vague else [" ".join(thing.words)]:
                uses[term] += int(times)
        least = max(2, 0.05 * phrases.uses.sum())
        return [term for term, times in uses.most_common(count) if times >= least]

    def _name(self, phrases: Phrases, target: int) -> tuple[int, int]:
        def speaking(tongue: Language) -> Phrases:
            flags = np.array([self.wordings[it].language is tongue for it in phrases.opinions])
            return phrases.take(flags) if flags.any() else phrases

        if target and self.wordings[target].language is not self.main:
            numbers, _ = commonest(phrases.targets, phrases.uses)
            alike = numbers[
                self.vectors[numbers] @ self.vectors[np.array([target])][0] >= SAME_THING
            ]
            target = next(
                (int(it) for it in alike if self.wordings[it].language is self.main), target
            )
        return self._opinion(
            speaking(self.wordings[target].language if target else self.main)
        ), target

    def _opinion(self, phrases: Phrases) -> int:
        """Common, central and short."""
        numbers, uses = commonest(phrases.opinions, phrases.uses)
        if len(numbers) == 1:
            return int(numbers[0])
        vectors = self.vectors[numbers]
        central = vectors[:CANDIDATES] @ (np.sqrt(uses) @ vectors)
        fitness = [fitness_as_name(self.wordings[it]) for it in numbers[:CANDIDATES]]
        worth = np.maximum(central, 1e-3) * uses[:CANDIDATES] ** 0.3 * fitness
        # "Not long" is no name for the complaints of "… minutes", however few words they share.
        denies = np.array([self.wordings[it].stance == DENIED for it in numbers])
        if denies @ uses < MIN_DENYING * uses.sum():
            worth[denies[:CANDIDATES]] *= 0.1
        return int(numbers[worth.argmax()])

    def _target(self, phrases: Phrases, kept: Collection[int]) -> tuple[int, Flags]:
        """A target for the name, or 0, and the phrases that go under it.

        An earlier name's target has half as much to prove, so that names do not flicker.
        """
        everything = np.ones(len(phrases.uses), bool)
        named = phrases.targets > 0
        total = phrases.uses.sum()
        if not named.any():
            return 0, everything
        numbers, uses = commonest(phrases.targets[named], phrases.uses[named])
        candidates = numbers[:CANDIDATES]
        ease = np.where(np.isin(candidates, list(kept)), 2, 1)
        likeness = self.vectors[candidates] @ self.vectors[numbers].T
        likeness[np.arange(len(candidates)), np.arange(len(candidates))] = 1
        covered = ((likeness >= SAME_KIND) | (numbers == self.whole)) @ uses / uses.sum()
        covered[candidates == self.whole] = 1
        fits = (1 - covered <= (1 - COVERED) * ease**0.7) & (
            uses.sum() * ease >= MIN_TARGETED * total
        )
        fits &= uses[:CANDIDATES] * ease >= 0.05 * uses.sum()
        particular = fits & (candidates != self.whole)

        same = likeness >= SAME_THING
        own = same @ uses
        lift = own / uses.sum() / np.maximum(same @ self.usual[numbers], 1e-9)
        apart = (own * ease >= max(SPLIT_SHARE * total, SPLIT_USES)) & (lift * ease >= SPLIT_LIFT)
        apart &= candidates != self.whole
        if apart.any() and not particular.any():
            best = (apart * uses[:CANDIDATES] * ease**8).argmax()
            return int(candidates[best]), np.isin(phrases.targets, numbers[same[best]])
        if (fits & (ease > 1)).any():
            return int(candidates[(fits & (ease > 1)).argmax()]), everything
        if 0 in kept or not fits.any():
            return 0, everything
        return int(candidates[(fits * covered * uses[:CANDIDATES] ** 0.3).argmax()]), everything


def fitness_as_name(opinion: Wording) -> float:
    """1 for words that are short and whole, and less for each flaw."""
    flaws = max(opinion.text.count(" ") - 2, 0) + 2 * opinion.counts
    # The model cut it short: "tasted like", "minute wait".
    flaws += not opinion.language.is_content(opinion.text.rpartition(" ")[2])
    flaws += 3 * is_everyday(opinion.text.partition(" ")[0])
    # "Minutes" names no reason.
    flaws += 3 * all(map(is_everyday, opinion.words))
    return 0.75**flaws


def commonest(numbers: Ints, uses: Ints | None = None) -> tuple[Ints, Ints]:
    """The distinct numbers, the most used first, and their uses."""
    distinct, places = np.unique(numbers, return_inverse=True)
    totals = np.bincount(places, uses).astype(int)
    order = np.argsort(-totals, kind="stable")
    return distinct[order], totals[order]


def join(opinion: Wording, target: Wording, opinion_first: bool) -> str:
    if set(target.key.split()) <= set(opinion.key.split()):
        return opinion.judging
    parts = (opinion.judging, target.text) if opinion_first else (target.text, opinion.judging)
    # The two may overlap: "not a touch", "touch screen".
    return " ".join(word for word, _ in groupby(" ".join(parts).split()))
