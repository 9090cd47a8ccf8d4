"""Score a table of opinions against a filled-in audit sheet. No model is needed."""

import warnings
from pathlib import Path
from typing import Any

from absa_core.errors import InputError
from absa_core.evaluation.opinions import Found, score_opinions
from absa_core.evaluation.outcomes import count_outcomes, fingerprints
from absa_core.readers.labels.audit_sheet import sentence_key
from absa_core.readers.labels.labelled import read_labelled
from absa_core.records import Label
from absa_core.report.tally import ReviewFacts


def evaluate_opinions(facts: ReviewFacts, sheet: str | Path) -> dict[str, Any]:
    """The evaluation on the sheet's `measure` part, as a table's provenance would hold it."""
    labelled = read_labelled(sheet)
    if labelled.kind != "opinions":
        raise InputError(
            f"{sheet} labels {labelled.kind}, so it cannot show what the model missed or made up. "
            "Give a sheet that `absa audit` drew from these opinions."
        )
    aspects = {name.casefold(): name for name in facts.mentions["aspect"].unique()}
    gold = {
        sentence_key(item.text): [
            Label(aspects.get(it.aspect.casefold(), it.aspect), it.sentiment)
            for it in item.labels
            if it.aspect
        ]
        for item in labelled.texts
    }
    found = _found(facts, set(gold))
    if missing := len(gold) - len(found):
        problem = f"{missing} of the {len(gold)} sentences of {sheet} are not in these opinions"
        if missing >= len(found):
            raise InputError(f"{problem}. Give a sheet that `absa audit` drew from them.")
        warnings.warn(f"{problem}, and are left out.", stacklevel=2)
    scores = [it.aspect_score * it.sentiment_score for said in found.values() for it in said]
    if scores and all(score == 1 for score in scores):
        raise InputError(
            f"These opinions hold the corrections kept from {sheet}, so they would look flawless. "
            "They carry the model's accuracy already: leave the audit out."
        )
    truth, said = [gold[key] for key in found], list(found.values())
    return score_opinions(truth, said).to_json() | {
        "outcomes": count_outcomes(truth, said, aspects.values()),
        "fingerprints": fingerprints(found),
    }


def _found(facts: ReviewFacts, keys: set[str]) -> dict[str, list[Found]]:
    """What the model said of each of these sentences, where it first occurs."""
    rows = facts.findings.dropna(subset="sentence")
    rows = rows.assign(key=rows["sentence"].map(sentence_key), number=facts.sentences)
    rows = rows[rows["key"].isin(keys)]
    rows = rows[rows["number"] == rows.groupby("key")["number"].transform("first")]
    found: dict[str, list[Found]] = {key: [] for key in rows["key"]}
    for row in rows.dropna(subset="aspect").itertuples():
        label = Label(row.aspect, row.sentiment)
        found[row.key].append(Found(label, row.aspect_score, row.sentiment_score))
    return found
