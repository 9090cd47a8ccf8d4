"""Whether a complaint's opinion words say what is wrong."""

import numpy as np
import pandas as pd

from absa_core.common.arrays import Flags
from absa_core.grouping.denial import DENIED, PLAIN
from absa_core.grouping.evidence import MIN_SHARE, Shares
from absa_core.grouping.sentences import Sentences

MIN_SHARE_IF_SORE = 0.4
"""A sore subject is half the evidence: "the wifi kept dropping"."""

MIN_PREDICATES, MIN_BLAMED, MIN_JUDGED = 0.3, 0.6, 0.35
"""Of a quality's uses as an opinion word, the shares that follow "was", and that are complaints.
Of its uses in complaints, the share that are as an opinion word."""

MIN_SHARE_BEFORE_NOUN = 0.65
MIN_REPEATS = 3
_PRIOR_USES = 6


def marks(rows: pd.DataFrame, text: Sentences, shares: Shares, sore: Flags) -> Flags:
    """Whether each row's opinion words hold one that marks a complaint, or two that do."""
    row, place = text.inside(rows["opinion_start"], rows["opinion_end"])
    tongue, words = text.tongue, text.corpus.words
    linking = np.array([tongue.stem(it) in tongue.linking for it in words], bool)[text.ids]
    content = np.array(list(map(tongue.is_content, words)), bool)[text.ids] & ~linking
    naming = text.naming()[text.ids]

    def any_of(flags: Flags) -> Flags:
        return np.bincount(row[flags], minlength=len(rows)) > 0

    # A verdict tells of a thing, as in "poor quality", but not in "huge disappointment".
    judged = (any_of((text.nouns(heads=True) & ~linking)[place]) | ~any_of(naming[place]))[row]
    alone = ~(shares.words[place] < np.where(sore, MIN_SHARE_IF_SORE, MIN_SHARE)[row])
    alone &= content[place] & (naming[place] | judged)
    both = (shares.pairs >= MIN_SHARE) & content & np.roll(content, -1)
    named = both & naming & np.roll(naming, -1)
    paired = np.where(judged, both[place] | both[place - 1], named[place] | named[place - 1])
    return any_of(alone | paired)


def describes(rows: pd.DataFrame, text: Sentences, shares: Shares) -> Flags:
    """Whether a row with no aspect only says which thing is meant: "my expensive headphones".

    Its one word stands before a noun, and seldom enough marks a complaint.
    """
    row, place = text.inside(rows["opinion_start"], rows["opinion_end"])
    said = text.naming()[text.ids[place]]
    row, place = row[said], place[said]
    before_noun = np.roll(text.nouns(), -1) & (np.roll(text.owners, -1) == text.owners)
    found = before_noun[place] & (shares.words[place] < MIN_SHARE_BEFORE_NOUN)
    found &= (np.bincount(row)[row] == 1) & (text.stances()[place] == PLAIN)
    found &= (rows["aspect"] == "").to_numpy(bool)[row]
    return np.bincount(row[found], minlength=len(rows)) > 0


def blames(rows: pd.DataFrame, text: Sentences, praise: pd.Series) -> Flags:
    """Whether each row's opinion is a quality that is complained of, though it marks no complaint.

    Few sentences with "cold" complain, for there is cold beer. Most that say "was cold" do.
    `praise` has the opinion words of the praise.
    """
    row, place = text.inside(rows["opinion_start"], rows["opinion_end"])
    said = text.naming()[text.ids[place]] & (text.stances()[place] != DENIED)
    row, place = row[said], place[said]
    tongue, words, size = text.tongue, text.ids[place], len(text.corpus.words)
    graded, filled = text.follows(tongue.copulas | tongue.excess), text.follows(tongue.fillers)
    for _ in range(2):
        graded |= np.roll(graded, 1) & filled
    uses, predicates = (np.bincount(words, it, size) for it in (None, graded[place]))
    spelt = praise.value_counts()
    lasts = spelt.groupby(spelt.index.str.lower().str.replace(r".*\s", "", regex=True)).sum()
    praised = lasts.reindex(text.corpus.words, fill_value=0).to_numpy(int)
    quality = predicates >= MIN_PREDICATES * (uses + _PRIOR_USES)
    quality &= (uses >= MIN_BLAMED * (uses + praised)) & (uses >= MIN_JUDGED * text.counts())
    found = quality[words] & (np.bincount(row)[row] == 1)

    # "Small" is often praise, but "small" of the portions is a reason if it recurs.
    phrase = [rows[it].str.lower() for it in ("opinion", "target")]
    repeats = rows.groupby(phrase, dropna=False)["sentence"].transform("size")
    recurs = ((repeats >= MIN_REPEATS) & rows["target"].notna()).to_numpy()
    found |= recurs[row] & (predicates >= MIN_PREDICATES * uses)[words]
    return np.bincount(row[found], minlength=len(rows)) > 0
