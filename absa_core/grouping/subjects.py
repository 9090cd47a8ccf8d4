"""What each complaint is about."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from absa_core.common.arrays import Flags, Floats, Ints
from absa_core.grouping.evidence import Shares
from absa_core.grouping.sentences import Sentences, best_places
from absa_core.text.sentences import split
from absa_core.text.things import is_everyday

MIN_FAULT_SHARE = 0.4
"""Of a fault's uses in complaints, the share that stand among the opinion words."""

MIN_MARKING = 0.5
"""Of the sentences that name a fault or a sore subject, the share that complain."""

MIN_SORE_LIFT = 5
"""How many times as often complaints name a sore subject as praise does."""

BESIDE = 3
PRIOR_USES = 3
SAMPLED_PRAISE = 25_000


def find_subjects(
    rows: pd.DataFrame, text: Sentences, praise: pd.Series, shares: Shares | None
) -> pd.DataFrame:
    """For complaints, the `subject`, and whether it `is_sore` or `is_fault`.

    A sore subject is seldom named in `praise`: "refund". A fault is itself what is wrong, and so
    stands among the opinion words: "hair". Failing those, the subject is the target, or else a
    noun among the opinion words.
    """
    stem = text.tongue.stem
    numbers, stems = pd.factorize(np.array([stem(word) for word in text.corpus.words], object))
    of_token = numbers[text.ids]
    nouns, everyday = text.nouns(heads=True), np.zeros(len(text.corpus.words), bool)
    named = np.flatnonzero(np.bincount(text.ids[nouns]))
    words = (text.corpus.words[it] for it in named)
    everyday[named] = [is_everyday(it) or stem(it) in text.tongue.linking for it in words]
    nouns = nouns & ~everyday[text.ids]
    is_noun = (2 * np.bincount(of_token, nouns) >= np.bincount(of_token))[of_token]
    row, place, distance = text.around(rows["opinion_start"], rows["opinion_end"])
    # The model often misses a fault, and marks "yuck" in "flies all over the counter, yuck".
    far = text.whole()
    row, place, distance = (it[is_noun[place]] for it in (row, place, distance))

    noun = of_token[place]
    near = np.bincount(noun)[noun]
    fault = np.bincount(noun, distance == 0)[noun] >= MIN_FAULT_SHARE * (near + PRIOR_USES)
    repeats = np.bincount(text.of_row, minlength=len(text.corpus))[text.owners]
    blamed = np.bincount(of_token, repeats, len(stems))
    sore = (_lifts(blamed, pd.Index(stems), stem, praise) >= MIN_SORE_LIFT)[noun]
    if shares:
        marking = ~(shares.words[place] < MIN_MARKING)
        sore, fault = sore & marking, fault & marking
    faults = np.unique(noun[fault & sore])
    starts = text.corpus.starts[place] + text.offsets[row]
    first, last = (rows[it].to_numpy(float)[row] for it in ("target_start", "target_end"))
    in_target = (starts >= first) & (starts < last)

    def commonest(flags: Flags) -> pd.Series:
        where, which = best_places(row[flags], place[flags], (near * (1 + sore))[flags])
        return text.spans(rows.index, where, which, which, "noun")["noun"].reindex(rows.index)

    def any_of(flags: Flags) -> Flags:
        return np.bincount(row[flags], minlength=len(rows)) > 0

    whole_target = (starts == first) & (text.corpus.ends[place] + text.offsets[row] == last)
    # "Wait" is no fault in "the wait staff".
    fault &= np.where(in_target, whole_target, distance <= BESIDE * np.isnan(first))
    sore &= np.isnan(first) | (distance == 0) | in_target
    telling = (fault | sore) & ~any_of(sore & in_target)[row]
    found = np.isin(of_token[far[1]], faults)
    where, which = best_places(far[0][found], far[1][found], np.zeros(found.sum()))
    elsewhere = text.spans(rows.index, where, which, which, "noun")["noun"].reindex(rows.index)
    subjects = commonest(telling).fillna(rows["target"])
    late = (subjects.isna() & elsewhere.notna()).to_numpy()
    subjects = subjects.fillna(elsewhere).fillna(commonest(distance == 0))
    flags = {"is_sore": any_of(sore) | late, "is_fault": any_of(fault) | late}
    return pd.DataFrame({"subject": subjects, **flags})


def _lifts(
    blamed: Floats | Ints, stems: pd.Index, stem: Callable[[str], str], praise: pd.Series
) -> Floats:
    """Each stem's share of the words of complaints, over its share of those of praise."""
    if praise.empty:
        return np.ones(len(stems))
    sample = praise.iloc[:: len(praise) // SAMPLED_PRAISE + 1]
    corpus = split(sample.tolist(), whole=True)
    uses = pd.Series(corpus.counts(), [stem(word) for word in corpus.words])
    praised = uses.groupby(level=0).sum().reindex(stems, fill_value=0).to_numpy()
    return np.asarray(blamed / blamed.sum() * uses.sum() / (praised + PRIOR_USES))
