"""From rows of opinions to named groups of them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from absa_core.common.arrays import Ints, Ragged
from absa_core.common.memory import release_freed
from absa_core.grouping import encoder as encoders
from absa_core.grouping.adoption import adopted
from absa_core.grouping.clusters import NONE
from absa_core.grouping.contexts import checked
from absa_core.grouping.evidence import Evidence
from absa_core.grouping.gathering import Group, gather
from absa_core.grouping.gists import Gists
from absa_core.grouping.languages import language
from absa_core.grouping.names import Namer, Phrases
from absa_core.grouping.preparation import Prepared, prepare
from absa_core.grouping.space import ROLES, Space
from absa_core.grouping.wording import read_wordings
from absa_core.networks import checkpoints
from absa_core.records import POLARITIES
from absa_core.text.rules import ENGLISH

COLUMNS = ["aspect", "sentiment", "reason", "opinion", "target", "vague", "also", "terms"]
MIN_USES = 3
EXAMPLES = 4
MIN_AGREEMENT = 0.3
"""Words that have a row's sentiment in fewer of their uses are no reason for it: a complaint
whose words are "delicious" is the model's mistake."""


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


def group_opinions(
    rows: pd.DataFrame,
    earlier: pd.DataFrame | None = None,
    evidence: Evidence | None = None,
    loose: pd.DataFrame | None = None,
) -> Groups:
    """Group rows of the opinions table whose `sentiment` is positive or negative.

    Each aspect and sentiment is grouped apart, and so are the complaints without an aspect; then
    scattered complaints on one subject are gathered. A group keeps its name in `earlier`, a `table`
    of an earlier call, while its rows still use those words. With `evidence`, words that do not
    mark a complaint are no reason for one.

    `loose` rows make no reason, but may join one: complaints whose aspect is in doubt, and
    sentences with no `sentiment`.
    """
    prepared = prepare(rows, rows[:0] if loose is None else loose, evidence)
    rows = prepared.rows
    earlier = pd.DataFrame(columns=COLUMNS) if earlier is None else earlier
    code = str(rows["language"].mode().get(0, ENGLISH))
    aspects = rows["aspect"].drop_duplicates()
    own, other = [rows[it] for it in ROLES], [aspects, earlier["opinion"], earlier["target"]]
    rest = pd.Series([code] * sum(map(len, other)), dtype="string")
    numbers, wordings = read_wordings(
        pd.concat([it.astype("string") for it in (*own, *other)], ignore_index=True),
        pd.concat([*[rows["language"]] * len(own), rest], ignore_index=True),
        judging=len(rows),
    )
    *roles, wholes, opinions, targets = np.split(
        numbers, np.cumsum([len(it) for it in (*own, *other)])[:-1]
    )
    rows = rows.assign(**dict(zip(ROLES, roles, strict=True)))
    rows["opinion"] = _judging(rows, len(wordings))
    earlier = earlier.assign(aspect=earlier["aspect"].fillna(""), opinion=opinions, target=targets)

    # Training downloads the same one: an English model leaves other languages unread.
    english = (rows["language"] == ENGLISH).all()
    encoder = encoders.ENGLISH_ENCODER if english else encoders.MULTILINGUAL_ENCODER
    folder = checkpoints.downloaded(encoder)
    release_freed()  # The encoder is the peak of memory.
    reader = encoders.SentenceEncoder(folder, encoders.SPELLING_SHARES[encoder]) if folder else None
    space, main = Space.of(rows, wordings, reader, evidence), language(code)

    slim = rows[["aspect", "sentiment", "place", *ROLES]]
    found: dict[tuple[str, str, str], tuple[int, _Name]] = {}
    members = np.full(len(prepared.labels), NONE)
    for sentiment in POLARITIES:
        before = earlier[earlier["sentiment"] == sentiment]
        names = {(it.aspect, it.opinion, it.target): it.reason for it in before.itertuples()}
        namers, credible, groups = {}, [], list[Group]()
        for aspect, whole in zip(aspects, wholes.tolist(), strict=True):
            if aspect or sentiment == "negative":
                about = slim[slim["aspect"] == aspect]
                uses = np.bincount(about["target"], minlength=len(wordings))
                usual = uses / max(uses[1:].sum(), 1)
                kept = [(opinion, target) for of, opinion, target in names if of == aspect]
                namers[aspect] = Namer(wordings, space.vectors, whole, usual, kept, main)
                credible.append(_credible(about, sentiment, space))
                groups += _groups(credible[-1], space, namers[aspect], sentiment)
        if sentiment == "negative" and credible:
            complaints = rows.loc[pd.concat(credible).index]
            groups = gather(complaints[[*slim, "is_sore", "is_fault"]], groups, space, namers)
            if reader:
                groups = _read(complaints, groups, prepared, space, namers, reader)
        # Groups of one name are one reason, which the largest describes.
        for group in sorted(groups, key=lambda it: -len(it.places)):
            name = _name(group, space, namers[group.aspect], main.verdicts.get(sentiment, ""))
            reason = names.get((group.aspect, group.opinion, group.target), name.reason)
            key = group.aspect, sentiment, reason
            members[group.places] = found.setdefault(key, (len(found), name))[0]

    table = pd.DataFrame([(*key, *name[1:]) for key, (_, name) in found.items()], columns=COLUMNS)
    table = table.astype(dict.fromkeys(COLUMNS, "string") | {"vague": bool}).replace("", None)
    held = pd.Series(members, prepared.labels)[members != NONE].sort_index()
    return Groups(table, held, encoder, bool(folder))


def _read(
    rows: pd.DataFrame,
    groups: list[Group],
    prepared: Prepared,
    space: Space,
    namers: Mapping[str, Namer],
    encoder: encoders.SentenceEncoder,
) -> list[Group]:
    """The groups of complaints, once the encoder has read what it can of their sentences."""
    groups, clauses = checked(rows, groups, space, namers, encoder)
    if clauses is None:
        return groups
    parts = rows.assign(loose=False), prepared.loose.assign(loose=True)
    rows = pd.concat(parts, join="inner").set_index("place")
    gists = Gists.of(rows, prepared.text.of(rows), space, prepared.shares)
    meanings = clauses.means(np.arange(clauses.owners.max() + 1))
    return adopted(rows, groups, meanings, gists, space, partial(clauses.more, encoder=encoder))


class _Name(NamedTuple):
    reason: str
    opinion: str
    target: str
    vague: bool
    also: str
    terms: str


def _judging(rows: pd.DataFrame, size: int) -> Ints:
    """The rows' opinion words, but for those that are mostly a target: "fries" judges nothing."""
    opinions = rows["opinion"].to_numpy()
    as_opinion, as_target = (np.bincount(rows[it], minlength=size) for it in ("opinion", "target"))
    return np.where((as_target >= 2 * as_opinion)[opinions], 0, opinions)


def _credible(rows: pd.DataFrame, sentiment: str, space: Space) -> pd.DataFrame:
    """An aspect's rows of one sentiment, but for those whose words say the other."""
    chosen = rows[rows["sentiment"] == sentiment]
    agreeing, uses = (
        np.bincount(it["opinion"], minlength=len(space.wordings)) for it in (chosen, rows)
    )
    contrary = space.verdicts == (1 if sentiment == "negative" else -1)
    credible = (agreeing >= MIN_AGREEMENT * uses) & ~contrary
    credible[0] = True
    return chosen[credible[chosen["opinion"]]]


def _groups(rows: pd.DataFrame, space: Space, namer: Namer, sentiment: str) -> Iterator[Group]:
    for vague in (False, True):
        kind = rows[space.vague[rows["opinion"]] == vague]
        opinions, targets, places = (kind[it].to_numpy() for it in ("opinion", "target", "place"))
        if vague:
            targets = np.where(space.vague[targets], namer.whole, targets)
        if len(kind) < MIN_USES:
            continue
        phrases, of_row = Phrases.of(opinions, targets)
        by_phrase = _by_label(of_row)
        thorough = sentiment == "negative"
        # Words like "awful" say the same of everything, so only the target counts.
        labels = (
            space.cluster_targets(phrases) if vague else space.cluster_telling(phrases, thorough)
        )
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
                    held = places[by_phrase.take(said).values]
                    yield Group(rows["aspect"].iloc[0], held, phrases.take(said), opinion, target)


def _name(group: Group, space: Space, namer: Namer, verdict: str) -> _Name:
    """`verdict` stands for all the words of a vague group: "bad", for "awful" and "not great"."""
    opinion, target = space.wordings[group.opinion].judging, space.wordings[group.target].text
    reason = space.phrase(group.opinion, group.target) if opinion else f"{verdict} {target}".strip()
    if group.scattered:
        opinion = space.wordings[group.opinion].text
        reason = namer.main.troubles.format(opinion)
    common = group.phrases.take(np.flatnonzero(group.phrases.uses > 1)[: 2 * EXAMPLES])
    others = dict.fromkeys(map(space.phrase, common.opinions, common.targets))
    also = [it for it in others if it not in (reason, opinion, target, "")][:EXAMPLES]
    terms = namer.terms(group.phrases, EXAMPLES + 1)
    return _Name(
        reason, opinion, target, group.vague or not opinion, ", ".join(also), ", ".join(terms)
    )


def _by_label(labels: Ints) -> Ragged:
    return Ragged(np.argsort(labels, kind="stable"), np.append(0, np.bincount(labels).cumsum()))
