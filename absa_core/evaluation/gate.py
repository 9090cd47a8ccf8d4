"""Whether a new model, the challenger, may replace the champion."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from scipy.stats import binomtest

from absa_core.evaluation import evaluate
from absa_core.inference.model import Model
from absa_core.records import POLARITIES, LabelledSet

ALPHA = 0.05
MAX_LOSS = 0.02
MIN_LABELLED = 50
MIN_OPINIONS = 50
MIN_ASPECT_AGREEMENT = 0.70
MIN_SENTIMENT_AGREEMENT = 0.80
MIN_CLASS_SIZE = 20
COLLAPSE = 0.25

Opinions = dict[tuple[int, str], set[str]]
"""The sentiments found for each review and aspect."""


@dataclass(frozen=True, slots=True)
class Check:
    passed: bool
    finding: str


@dataclass(frozen=True, slots=True)
class Verdict:
    """`held` means that the checks cannot decide, so a person must."""

    decision: Literal["promoted", "refused", "held"]
    reason: str


def judge(
    champion: Model, challenger: Model, texts: Sequence[str], labelled: LabelledSet | None
) -> Verdict:
    """Decide by the labels where there are enough, else by agreement on `texts`."""
    shared = [aspect for aspect in challenger.aspects if aspect in champion.aspects]
    same_aspects = set(champion.aspects) == set(challenger.aspects)
    same_seeds = champion.manifest["seeds"] == challenger.manifest["seeds"]
    old, new = (_opinions(model, texts, shared) for model in (champion, challenger))

    checks = _collapses(old, new)
    labelled = labelled and (labelled if same_aspects else _about(labelled, shared))
    if labelled and not any(text.labels for text in labelled.texts):
        labelled = None
    if labelled:
        before, after = (evaluate(model, labelled).correct for model in (champion, challenger))
        checks += [paired_test(task, before[task], after[task]) for task in before]
    by_labels = labelled is not None and len(labelled.texts) >= MIN_LABELLED
    comparable = len(old) >= MIN_OPINIONS
    if not by_labels and comparable:
        checks += _agreements(old, new)

    failed = [check.finding for check in checks if not check.passed]
    findings = " ".join(failed + [check.finding for check in checks if check.passed])
    if not same_aspects:
        among = f"Compared on {', '.join(shared)}." if shared else "None is left to compare."
        return Verdict("held", f"The aspects changed. {among} {findings}".strip())
    if not by_labels and not same_seeds:
        return Verdict(
            "held", f"The seeds changed, so disagreement is expected. {findings}".strip()
        )
    if failed:
        return Verdict("refused", findings)
    if not by_labels and not comparable:
        return Verdict("held", f"There is too little to compare the models on. {findings}".strip())
    return Verdict("promoted", findings)


def paired_test(task: str, before: Sequence[bool], after: Sequence[bool]) -> Check:
    """McNemar's exact test, one-sided. A small set proves little, so a plain loss fails too."""
    lost = sum(old and not new for old, new in zip(before, after, strict=True))
    won = sum(new and not old for old, new in zip(before, after, strict=True))
    p = binomtest(lost, lost + won, alternative="greater").pvalue if lost else 1.0
    passed = p >= ALPHA and lost - won <= MAX_LOSS * len(before)
    return Check(
        passed,
        f"{'No worse' if passed else 'Worse'} on the labels for {task.replace('_', ' and ')}: "
        f"{sum(after)} of {len(after)} right against the champion's {sum(before)} "
        f"(won {won}, lost {lost}, p = {p:.2g}).",
    )


def _agreements(old: Opinions, new: Opinions) -> list[Check]:
    both = old.keys() & new.keys()
    aspects = 2 * len(both) / (len(old) + len(new))
    sentiments = sum(bool(old[key] & new[key]) for key in both) / max(len(both), 1)
    return [
        Check(
            share >= floor,
            f"Agrees with the champion on {share:.0%} of {what} (needs {floor:.0%}).",
        )
        for what, share, floor in [
            ("aspects", aspects, MIN_ASPECT_AGREEMENT),
            ("sentiments", sentiments, MIN_SENTIMENT_AGREEMENT),
        ]
    ]


def _collapses(old: Opinions, new: Opinions) -> list[Check]:
    before, after = _class_sizes(old), _class_sizes(new)
    return [
        Check(False, f"The {name} collapsed: found {after[name]} times, by the champion {size}.")
        for name, size in sorted(before.items())
        if size >= MIN_CLASS_SIZE and after[name] < COLLAPSE * size
    ]


def _class_sizes(opinions: Opinions) -> Counter[str]:
    sizes = Counter(f"aspect {aspect!r}" for _, aspect in opinions)
    sizes.update(f"sentiment {it!r}" for said in opinions.values() for it in said & {*POLARITIES})
    return sizes


def _opinions(model: Model, texts: Sequence[str], aspects: Collection[str]) -> Opinions:
    opinions: Opinions = {}
    if texts:
        for it in model.analyze(list(texts)).select(["row", "aspect", "sentiment"]).to_pylist():
            if it["aspect"] in aspects:
                opinions.setdefault((it["row"], it["aspect"]), set()).add(it["sentiment"])
    return opinions


def _about(labelled: LabelledSet, aspects: Collection[str]) -> LabelledSet:
    """The texts whose labels name no other aspect."""
    known = {None, *(aspect.casefold() for aspect in aspects)}
    texts = [
        text
        for text in labelled.texts
        if all((label.aspect and label.aspect.casefold()) in known for label in text.labels)
    ]
    return replace(labelled, texts=tuple(texts))
