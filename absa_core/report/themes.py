"""The complaints that fit no aspect, each offered as an aspect of its own."""

import pandas as pd

from absa_core.report.reasons import Reasons
from absa_core.report.reasons.subjects import find_subjects
from absa_core.report.tally import ReviewFacts

THEMES = 12
COLUMNS = ["theme", "goes_with", "reviews", "rating", "name", "about", "seeds"]


def find_themes(facts: ReviewFacts, reasons: Reasons) -> tuple[pd.DataFrame, pd.Series]:
    """The themes, commonest first, and by row of `findings` the name of each theme in the row.

    `name`, `about` and `seeds` are the theme as an entry of aspects.yaml. A model that gives no
    `tone` cannot tell a complaint from a remark, so its themes are the things that are named.
    """
    if facts.findings["tone"].isna().all():
        themes, members = find_subjects(facts, THEMES)
        themes = themes.assign(name=themes["theme"], about=None, seeds=None)
    else:
        loose = reasons.table[reasons.table["aspect"].isna()]
        loose = loose.sort_values("reviews", ascending=False, kind="stable").head(THEMES)
        members = reasons.members.map(loose["reason"]).dropna()
        also = loose["also"].fillna("")
        themes = loose.assign(
            theme=loose["reason"],
            goes_with=also,
            name=loose["target"].fillna(loose["reason"]),
            about=(loose["reason"] + ", " + also).str.removesuffix(", "),
            seeds=loose["terms"],
        )
    return themes[COLUMNS].reset_index(drop=True), members
