"""From rows of opinions to named groups of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from scipy import sparse

from absa_core.common.arrays import Flags, Floats, Ints, Ragged, unit
from absa_core.grouping import encoder as encoders
from absa_core.grouping.clusters import NONE, cluster
from absa_core.grouping.guesses import guess_opinions, guess_targets
from absa_core.grouping.languages import ENGLISH, language
from absa_core.grouping.names import Namer, Phrases, join
from absa_core.grouping.vectors import Vectors, embed
from absa_core.grouping.wording import Wording, read_wordings
from absa_core.networks import checkpoints
from absa_core.records import POLARITIES

COLUMNS = ["aspect", "sentiment", "reason", "opinion", "target", "vague", "also", "terms"]
MIN_USES = 3
EXAMPLES = 4
MIN_ENGLISH = 0.9
"""With a smaller share of English rows, the multilingual encoder is the one to use."""

LIKENESS = 0.5
"""The mean cosine between the phrases of two clusters at which they merge."""

OPINION_WEIGHT = 0.3
"""The part of that cosine that the opinion words decide alone. Without it, everything that is
said of the fries would be one reason."""

VAGUE_LIKENESS = 0.6
MIN_AGREEMENT = 0.3
"""Words that have a row's sentiment in fewer of their uses are no reason for it: a complaint
whose words are "delicious" is the model's mistake."""

PRAISE_WORTH = 0.2
"""What a use in praise counts beside one in a complaint, when the encoder's time is shared out."""


@dataclass(frozen=True, slots=True)
class Groups:
    """`table` has `COLUMNS`: `reason` is the name, which `opinion` and `target` make up.

    `also` holds a group's next commonest phrases, and `terms` the words that it is about.

    `members` gives the label in `table` for each row that is in a group. `encoder` names the model
    that suits the rows' language, and `encoded` says whether it was there to be used.
    """

    table: pd.DataFrame
    members: pd.Series
    encoder: str
    encoded: bool


def group_opinions(rows: pd.DataFrame, earlier: pd.DataFrame | None = None) -> Groups:
    """Group rows of the opinions table whose `sentiment` is positive or negative.

    Each aspect and sentiment is grouped apart; rows without an aspect are grouped too. A group
    keeps its name in `earlier`, a `table` of an earlier call, while its rows still use those words.
    """
    rows = _completed(rows)
    earlier = pd.DataFrame(columns=COLUMNS) if earlier is None else earlier
    main = str(rows["language"].mode().get(0, ENGLISH))
    named = [rows["aspect"].drop_duplicates(), earlier["opinion"], earlier["target"]]
    numbers, wordings = read_wordings(
        pd.concat(
            [it.astype("string") for it in (rows["opinion"], rows["target"], *named)],
            ignore_index=True,
        ),
        pd.Series([*rows["language"].tolist() * 2, *[main] * sum(map(len, named))], dtype="string"),
    )
    sizes = [len(rows), len(rows), *map(len, named)]
    opinions, targets, wholes, *kept = np.split(numbers, np.cumsum(sizes[:-1]))
    rows = rows.assign(opinion=opinions, target=targets, place=np.arange(len(rows)))
    earlier = earlier.assign(aspect=earlier["aspect"].fillna(""), opinion=kept[0], target=kept[1])

    english = (rows["language"] == ENGLISH).sum() >= MIN_ENGLISH * len(rows)
    encoder = encoders.ENGLISH_ENCODER if english else encoders.MULTILINGUAL_ENCODER
    folder = checkpoints.downloaded(encoder)
    space = _Space.of(rows, wordings, folder)

    found: dict[tuple[str, str, str], tuple[int, _Name]] = {}
    members = np.full(len(rows), NONE)
    for aspect, whole in zip(named[0], wholes.tolist(), strict=True):
        own = rows[rows["aspect"] == aspect]
        usual = np.bincount(own["target"], minlength=len(wordings)) / max(
            (own["target"] > 0).sum(), 1
        )
        for sentiment in POLARITIES if aspect else ["negative"]:
            before = earlier[(earlier["aspect"] == aspect) & (earlier["sentiment"] == sentiment)]
            names = {(it.opinion, it.target): it.reason for it in before.itertuples()}
            namer = Namer(wordings, space.vectors, whole, usual, list(names))
            for group in _groups(_credible(own, sentiment, space), space, namer, sentiment):
                name = _name(group, space, namer, language(main).verdicts.get(sentiment, ""))
                key = aspect, sentiment, names.get((group.opinion, group.target), name.reason)
                members[group.places] = found.setdefault(key, (len(found), name))[0]

    table = pd.DataFrame([(*key, *name[1:]) for key, (_, name) in found.items()], columns=COLUMNS)
    table = table.astype(dict.fromkeys(COLUMNS, "string") | {"vague": bool}).replace("", None)
    return Groups(table, pd.Series(members, rows.index)[members != NONE], encoder, bool(folder))


def _completed(rows: pd.DataFrame) -> pd.DataFrame:
    texts = dict.fromkeys(["sentence", "aspect", "opinion", "target", "language"], "string")
    spans = {f"{it}_{end}": float for it in ("opinion", "target") for end in ("start", "end")}
    rows = rows[[*texts, *spans, "sentiment", "sentence_start"]].astype(texts | spans)
    rows = rows.fillna({"aspect": "", "language": ENGLISH, "sentence": ""})
    if rows["opinion"].isna().all():
        lacking, guess = rows, guess_opinions
    else:
        lacking = rows[(rows["aspect"] == "") & rows["target"].isna() & rows["opinion"].notna()]
        lacking, guess = lacking[lacking["sentiment"] == "negative"], guess_targets
    return rows.fillna(guess(lacking)) if (lacking["sentence"] != "").any() else rows


@dataclass(frozen=True, slots=True)
class _Space:
    """What is known of each wording."""

    wordings: Sequence[Wording]
    vectors: Vectors
    poles: sparse.csr_array
    vague: Flags
    verdicts: Ints
    leads: list[bool]

    @classmethod
    def of(cls, rows: pd.DataFrame, wordings: Sequence[Wording], encoder: Path | None) -> Self:
        each = np.where(rows["sentiment"] == "negative", 1, PRAISE_WORTH)
        worth = sum(np.bincount(rows[it], each, len(wordings)) for it in ("opinion", "target"))
        vectors = embed(wordings, np.asarray(worth), encoder)
        vague, verdicts = np.array([(it.vague, it.verdict) for it in wordings]).T
        return cls(wordings, vectors, _poles(wordings), vague > 0, verdicts, _leads(rows, wordings))

    def phrase(self, opinion: int, target: int) -> str:
        return join(self.wordings[opinion], self.wordings[target], self.leads[opinion])

    def cluster_telling(self, phrases: Phrases, thorough: bool) -> Ints:
        def vectors(rows: Ints) -> Floats:
            opinion = self.vectors[phrases.opinions[rows]]
            both = unit(opinion + self.vectors[phrases.targets[rows]])
            return np.hstack([OPINION_WEIGHT**0.5 * opinion, (1 - OPINION_WEIGHT) ** 0.5 * both])

        return cluster(vectors, self.poles[phrases.opinions], LIKENESS, thorough=thorough)

    def cluster_vague(self, phrases: Phrases) -> Ints:
        """Words like "awful" say the same of everything, so only the target counts."""
        targets = pd.Series(phrases.uses).groupby(phrases.targets).sum()
        targets = targets.sort_values(ascending=False, kind="stable").index.to_numpy()
        no_poles = self.poles[np.zeros(len(targets), int)]
        labels = cluster(
            lambda rows: self.vectors[targets[rows]], no_poles, VAGUE_LIKENESS, thorough=False
        )
        return np.asarray(pd.Series(labels, targets)[phrases.targets].to_numpy())


class _Group(NamedTuple):
    """A vague group has no `opinion` in its name."""

    places: Ints
    phrases: Phrases
    opinion: int
    target: int


class _Name(NamedTuple):
    reason: str
    opinion: str
    target: str
    vague: bool
    also: str
    terms: str


def _credible(rows: pd.DataFrame, sentiment: str, space: _Space) -> pd.DataFrame:
    """An aspect's rows of one sentiment, but for those whose words say the other."""
    chosen = rows[rows["sentiment"] == sentiment]
    agreeing, uses = (
        np.bincount(it["opinion"], minlength=len(space.wordings)) for it in (chosen, rows)
    )
    contrary = space.verdicts == (1 if sentiment == "negative" else -1)
    credible = (agreeing >= MIN_AGREEMENT * uses) & ~contrary
    credible[0] = True
    return chosen[credible[chosen["opinion"]]]


def _groups(rows: pd.DataFrame, space: _Space, namer: Namer, sentiment: str) -> Iterator[_Group]:
    size = len(space.wordings)
    for vague in (False, True):
        kind = rows[space.vague[rows["opinion"]] == vague]
        opinions, targets, places = (kind[it].to_numpy() for it in ("opinion", "target", "place"))
        if vague:
            targets = np.where(space.vague[targets], namer.whole, targets)
        if len(kind) < MIN_USES:
            continue
        of_row, pairs = pd.factorize(opinions * size + targets, sort=True)
        order = np.argsort(-np.bincount(of_row), kind="stable")
        phrases = Phrases(pairs // size, pairs % size, np.bincount(of_row)).take(order)
        by_phrase = _by_label(np.argsort(order)[of_row])
        thorough = sentiment == "negative"
        labels = space.cluster_vague(phrases) if vague else space.cluster_telling(phrases, thorough)
        clusters = _by_label(labels + 1)
        uses = clusters.reduce(np.add, phrases.uses[clusters.values])
        for label in np.flatnonzero(uses[1:] >= MIN_USES) + 1:
            own = clusters.values[clusters.bounds[label] : clusters.bounds[label + 1]]
            parts: list[tuple[Ints, int, int]]
            if vague:
                parts = [(np.arange(len(own)), 0, namer.thing(phrases.take(own)))]
            else:
                parts = list(namer.parts(phrases.take(own)))
            for part, opinion, target in parts:
                if opinion or target:
                    said = own[part]
                    yield _Group(
                        places[by_phrase.take(said).values], phrases.take(said), opinion, target
                    )


def _name(group: _Group, space: _Space, namer: Namer, verdict: str) -> _Name:
    """`verdict` stands for all the words of a vague group: "bad", for "awful" and "not great"."""
    opinion, target = space.wordings[group.opinion].text, space.wordings[group.target].text
    reason = space.phrase(group.opinion, group.target) if opinion else f"{verdict} {target}".strip()
    common = group.phrases.take(np.flatnonzero(group.phrases.uses > 1)[: 2 * EXAMPLES])
    others = dict.fromkeys(map(space.phrase, common.opinions, common.targets))
    also = [it for it in others if it not in (reason, opinion, target, "")][:EXAMPLES]
    terms = namer.terms(group.phrases, EXAMPLES + 1)
    return _Name(reason, opinion, target, not opinion, ", ".join(also), ", ".join(terms))


def _by_label(labels: Ints) -> Ragged:
    return Ragged(np.argsort(labels, kind="stable"), np.append(0, np.bincount(labels).cumsum()))


def _poles(wordings: Sequence[Wording]) -> sparse.csr_array:
    scales: dict[str, int] = {}
    columns = Ragged.of([[scales.setdefault(it, len(scales)) for it in w.poles] for w in wordings])
    ends = np.array([end for it in wordings for end in it.poles.values()], np.float32)
    shape = len(wordings), len(scales) + 1
    return sparse.csr_array((ends, columns.values, columns.bounds), shape=shape)


def _leads(rows: pd.DataFrame, wordings: Sequence[Wording]) -> list[bool]:
    """Whether each opinion goes before the target in a name: "cold fries", "wifi kept dropping"."""
    both = rows.dropna(subset=["opinion_start", "target_start"])
    gap = both["target_start"] - both["opinion_end"]
    sentences = both[["sentence", "sentence_start", "target_end", "opinion_start"]].fillna(0)
    linked = [
        not wordings[opinion].language.copulas.isdisjoint(
            text[int(a - base) : int(b - base)].split()
        )
        for opinion, text, base, a, b in zip(
            both["opinion"], *(sentences[it].tolist() for it in sentences), strict=True
        )
    ]
    uses, before, adjoining, predicate = (
        np.bincount(both["opinion"], np.asarray(it, float), len(wordings))
        for it in (np.ones(len(both)), gap >= 0, gap.between(0, 1), linked)
    )
    single = np.array([" " not in it.text and it.language.adjectives_first for it in wordings])
    adjective = single & ((predicate >= 0.3 * uses) | (adjoining >= 0.1 * uses))
    return list((adjective | (before > uses / 2)).tolist())
