"""Count the reasons, and say which one each opinion gives."""

from dataclasses import dataclass

import pandas as pd

from absa_core.records import POLARITIES
from absa_core.report.reasons.rises import find_rises
from absa_core.report.tally import ReviewFacts

MIN_REVIEWS = 3


@dataclass(frozen=True, slots=True)
class Reasons:
    """`table` is `Summary.reasons`: complaints before praise, and of each the commonest first.

    Its `aspect` is null for a complaint that fits no aspect. A `vague` reason ("bad food") does
    not say what is wrong, and follows those that do. A `flagged` one is `new` or `rising`, as
    `change` says: `recent_reviews` of the `recent_total` reviews from the period `since` on give
    it, and `earlier_reviews` of the `earlier_total` before.

    `members` has an entry for each row of `ReviewFacts.findings` that gives a reason, under that
    row's label: the label of the reason in `table`. Names repeat across aspects; labels do not.
    """

    table: pd.DataFrame
    members: pd.Series


def find_reasons(facts: ReviewFacts) -> Reasons:
    findings = facts.findings
    loose = findings["aspect"].isna() & (findings["tone"] == "negative")
    said = findings[findings["sentiment"].isin(POLARITIES) | loose]
    words = said["opinion"].astype("string").fillna("") + " " + said["target_key"].fillna("")
    said = said.assign(
        reason=words.str.lower().str.strip(), sentiment=said["sentiment"].fillna("negative")
    )
    groups = said[said["reason"] != ""].groupby(["aspect", "sentiment", "reason"], dropna=False)
    table = groups["review"].nunique().reset_index(name="reviews").assign(vague=False)
    table = table[table["reviews"] >= MIN_REVIEWS]
    table = table.sort_values(["sentiment", "vague", "reviews"], ascending=[True, True, False])
    labels = pd.Series(range(len(table)), table.index)
    members = groups.ngroup().map(labels).dropna().astype(int)
    table = table.reset_index(drop=True)
    table["per_100"] = 100 * table["reviews"] / max(len(facts.reviews), 1)
    giving = pd.DataFrame({"reason": members, "review": findings["review"][members.index]})
    giving = giving.drop_duplicates().join(facts.reviews[["period", "rating"]], on="review")
    table["rating"] = giving.groupby("reason")["rating"].mean()
    complaints = table.index[table["sentiment"] == "negative"]
    rises = find_rises(giving[giving["reason"].isin(complaints)], facts.reviews["period"])
    table = table.assign(flagged=table.index.isin(rises.index)).join(rises)
    return Reasons(table, members)
