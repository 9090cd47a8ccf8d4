"""Count the reasons, and say which one each opinion gives."""

from dataclasses import dataclass

import pandas as pd

from absa_core.grouping.evidence import Evidence
from absa_core.grouping.languages import language
from absa_core.grouping.opinions import group_opinions
from absa_core.records import POLARITIES
from absa_core.report.reasons.rises import find_rises
from absa_core.report.tally import ReviewFacts
from absa_core.text.rules import ENGLISH

MIN_REVIEWS = 3
MIN_SCORE = 0.4
"""An opinion gives a reason only with this chance that its aspect and sentiment are both right."""

MIN_SENTIMENT_SCORE = 0.7
"""A complaint whose aspect alone is in doubt may still join a reason that others have made."""

_LEADING = ["aspect", "sentiment", "reason", "reviews"]
_TRAILING = ["also", "terms", "opinion", "target"]


@dataclass(frozen=True, slots=True)
class Reasons:
    """`table` is `Summary.reasons`: complaints before praise, and of each the commonest first.

    Its `aspect` is null for a complaint that fits no aspect. A `vague` reason ("bad food") does
    not say what is wrong, and follows those that do. A `flagged` one is `new` or `rising`, as
    `change` says: `recent_reviews` of the `recent_total` reviews from the period `since` on give
    it, and `earlier_reviews` of the `earlier_total` before.

    `members` has an entry for each row of `ReviewFacts.findings` that gives a reason, under that
    row's label: the label of the reason in `table`. Names repeat across aspects; labels do not.

    `encoder` names the sentence encoder for the reviews' language, and `encoded` says whether it
    was on this machine. Without it, only wordings that share their words are merged.
    """

    table: pd.DataFrame
    members: pd.Series
    encoder: str
    encoded: bool


def find_reasons(facts: ReviewFacts, earlier: pd.DataFrame | None = None) -> Reasons:
    """A reason keeps the name that it has in `earlier`, the table of a run on fewer reviews."""
    findings = facts.findings
    sentiment = findings["sentiment"].astype("string").fillna(findings["tone"].astype("string"))
    sure = (findings["aspect_score"] * findings["sentiment_score"]).fillna(1) >= MIN_SCORE
    findings, judged = findings.assign(sentiment=sentiment), sentiment.isin(POLARITIES)
    misfiled = sentiment.isin(["negative"]) & (findings["sentiment_score"] >= MIN_SENTIMENT_SCORE)
    # A model that gives no tone has not said of any sentence that it holds no opinion.
    aside = findings["aspect"].isna() & ~judged & findings["tone"].notna().any()
    rows, loose = findings[judged & sure], findings[misfiled & ~sure | aside]
    groups = group_opinions(rows, earlier, _evidence(facts, rows), loose)

    reviews = findings["review"].groupby(groups.members).nunique()
    table = groups.table.assign(reviews=reviews).dropna(subset="reviews").astype({"reviews": int})
    table = table[table["reviews"] >= MIN_REVIEWS].sort_values(
        ["sentiment", "vague", "reviews", "reason"], ascending=[True, True, False, True]
    )
    members = groups.members.map(pd.Series(range(len(table)), table.index)).dropna().astype(int)
    table = table.reset_index(drop=True)

    giving = reviews_giving(facts, members)
    table["per_100"] = 100 * table["reviews"] / max(len(facts.reviews), 1)
    table["rating"] = giving.groupby("reason")["rating"].mean()
    complaints = giving[giving["reason"].isin(table.index[table["sentiment"] == "negative"])]
    rises = find_rises(complaints, facts.reviews["period"])
    table = table.assign(flagged=table.index.isin(rises.index)).join(rises)
    columns = [*_LEADING, *table.columns.drop([*_LEADING, *_TRAILING]), *_TRAILING]
    return Reasons(table[columns], members, groups.encoder, groups.encoded)


def _evidence(facts: ReviewFacts, opinions: pd.DataFrame) -> Evidence | None:
    numbers, findings = facts.sentences, facts.findings
    complaining = numbers[opinions.index[opinions["sentiment"] == "negative"]]
    if complaining.empty:
        return None
    firsts = ~numbers.duplicated()
    code = findings["language"].astype("string").mode().get(0, ENGLISH)
    complain = numbers[firsts].isin(complaining).to_numpy()
    return Evidence.of(findings["sentence"][firsts].fillna(""), complain, language(code))


def reviews_giving(facts: ReviewFacts, members: pd.Series) -> pd.DataFrame:
    """A row for each `reason` and `review` that gives it, with its period, segment and rating."""
    giving = pd.DataFrame({"reason": members, "review": facts.findings["review"][members.index]})
    context = facts.reviews[["period", "segment", "rating"]]
    return giving.drop_duplicates().join(context, on="review")
