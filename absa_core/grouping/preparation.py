"""Give rows of opinions what the grouping needs, and the model did not: subjects, above all."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from absa_core.grouping.evidence import Evidence, Shares
from absa_core.grouping.guesses import guess_opinions, guess_targets
from absa_core.grouping.marking import blames, describes, marks
from absa_core.grouping.sentences import Sentences
from absa_core.grouping.subjects import find_subjects
from absa_core.text.rules import ENGLISH

PRAISE_SPELLINGS, SHORT_WORDS = 15_000, 2
"""Beyond so many spellings, praise is read only in so few words. Longer ones, each said once, would
take half the time and seldom join a reason."""

_TEXTS = ["sentence", "aspect", "sentiment", "opinion", "target", "language"]
_SPANS = ["opinion_start", "opinion_end", "target_start", "target_end"]


class Prepared(NamedTuple):
    """`rows` and `loose` are numbered through, by their `place`, and `labels` has what they were.

    `text` has the sentences of the complaints and of `loose`, and `shares` is of its tokens.
    """

    rows: pd.DataFrame
    loose: pd.DataFrame
    labels: pd.Index
    text: Sentences
    shares: Shares | None


def prepare(rows: pd.DataFrame, loose: pd.DataFrame, evidence: Evidence | None) -> Prepared:
    rows, loose = _typed(rows), _typed(loose if evidence else loose[:0])
    if evidence:
        loose = loose[(loose["sentiment"] == "negative") | evidence.marks_any(loose["sentence"])]
    labels = rows.index.append(loose.index)
    rows.index, loose.index = pd.RangeIndex(len(rows)), pd.RangeIndex(len(rows), len(labels))
    text = Sentences(pd.concat([rows[rows["sentiment"] == "negative"], loose]))
    shares = evidence.of_tokens(text.corpus) if evidence else None
    rows = _completed(rows, text, shares).assign(place=rows.index)
    loose = loose.assign(place=loose.index, opinion=0, subject=0, is_sore=False, is_fault=False)
    return Prepared(rows, loose, labels, text, shares)


def _typed(rows: pd.DataFrame) -> pd.DataFrame:
    types = dict.fromkeys(_TEXTS, "string") | dict.fromkeys(_SPANS, "float")
    rows = rows[[*types, "sentence_start"]].astype(types)
    return rows.fillna({"aspect": "", "language": ENGLISH, "sentence": "", "sentiment": ""})


def _completed(rows: pd.DataFrame, text: Sentences, shares: Shares | None) -> pd.DataFrame:
    worded = (rows["sentiment"] == "negative") & (rows["sentence"] != "")
    if rows["opinion"].notna().any():
        bare = (rows["aspect"] == "") & rows["target"].isna() & rows["opinion"].notna()
        if len(lacking := rows[worded & bare]):
            rows = rows.fillna(guess_targets(lacking, text.of(lacking)))
    elif (rows["sentence"] != "").any():
        rows = rows.fillna(guess_opinions(rows))
    complaints = rows[worded]
    praise = rows.loc[rows["sentiment"] == "positive", ["sentence", "opinion"]]
    rows["opinion"] = rows["opinion"].str.replace(r"(?i)^n['’]?t\b", "not", regex=True)
    rows.loc[_unread(praise["opinion"]), "opinion"] = None
    if complaints.empty:
        return rows.assign(subject=None, is_sore=False, is_fault=False)
    text = text.of(complaints)
    subjects = find_subjects(complaints, text, praise["sentence"], shares)
    if shares:
        sore = subjects["is_sore"].to_numpy()
        telling = marks(complaints, text, shares, sore) | blames(
            complaints, text, praise["opinion"]
        )
        telling &= sore | ~describes(complaints, text, shares)
        rows.loc[complaints.index[~telling], "opinion"] = None
    flags = subjects[["is_sore", "is_fault"]].reindex(rows.index, fill_value=False)
    return rows.assign(subject=subjects["subject"], **flags)


def _unread(praise: pd.Series) -> pd.Index:
    said = praise.dropna().str.lower()
    numbers, spellings = pd.factorize(said)
    if len(spellings) <= PRAISE_SPELLINGS:
        return said.index[:0]
    once = np.bincount(numbers)[numbers] == 1
    return said.index[once & (said.str.count(" ") >= SHORT_WORDS).to_numpy(bool)]
