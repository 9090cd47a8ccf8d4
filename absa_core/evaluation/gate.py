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

# The metric, its name, and the task whose paired test says whether a gain is more than chance.
_LEAD = ("aspect_sentiment_f1", "F1 of aspect and sentiment", "aspect_sentiment")
_TARGET_LEAD = ("target_sentiment_f1", "F1 of target and sentiment", "sentiment")

Opinions = dict[tuple[int, str], set[str]]
"""The sentiments found for each review and aspect."""


@dataclass(frozen=True, slots=True)
class Check:
    """`improved` says that the challenger is significantly better."""

    name: str
    passed: bool
    finding: str
    improved: bool = False


@dataclass(frozen=True, slots=True)
class Verdict:
    """`held` means that the checks cannot decide, so a person must."""

    decision: Literal["promoted", "refused", "held"]
    reason: str


def judge(
    champion: Model, challenger: Model, texts: Sequence[str], labelled: LabelledSet | None
) -> Verdict:
    """Compare what the two models' `analyze` gives, with the labels and with each other."""
    shared = [aspect for aspect in challenger.aspects if aspect in champion.aspects]
    same_aspects = set(champion.aspects) == set(challenger.aspects)
    same_seeds = champion.manifest["seeds"] == challenger.manifest["seeds"]
    texts = texts or [it.text for it in (labelled.texts if labelled else ())]
    old, new = (_opinions(model, texts, shared) for model in (champion, challenger))
    labelled = labelled and (labelled if same_aspects else _about(labelled, shared))

    by_labels = _by_labels(champion, challenger, labelled) if labelled else []
    enough_labels = bool(by_labels and labelled and len(labelled.texts) >= MIN_LABELLED)
    comparable = len(old) >= MIN_OPINIONS
    agreements, collapses = _agreements(old, new), _collapses(old, new)
    checks = [*by_labels, *agreements, *collapses]
    findings = [check.finding for check in checks]
    failed = [check for check in checks if not check.passed]
    # Else no model could ever replace a bad champion.
    if enough_labels and by_labels[0].improved:
        if any(check in agreements for check in failed):
            findings.append("The labels side with the challenger, so it may disagree.")
        failed = [check for check in failed if check not in agreements]
    if failed:
        findings.insert(0, f"Failed: {'; '.join(check.name for check in failed)}.")

    def held(why: str) -> Verdict:
        return Verdict("held", " ".join([why, *findings]))

    disagrees = any(check in agreements for check in failed)
    worse = any(check not in agreements for check in failed)
    if not same_aspects:
        among = f"Compared on {', '.join(shared)}." if shared else "None is left to compare."
        return held(f"The aspects changed. {among}")
    if not same_seeds and (not enough_labels or (disagrees and not worse)):
        return held("The seeds changed, so disagreement is expected.")
    if worse or (disagrees and comparable):
        return Verdict("refused", " ".join(findings))
    if not comparable and (disagrees or not enough_labels):
        return held("There is too little to compare the models on.")
    return Verdict("promoted", " ".join(findings))


def paired_test(task: str, before: Sequence[bool], after: Sequence[bool]) -> Check:
    """McNemar's exact test, one-sided. A small set proves little, so a plain loss fails too."""
    lost = sum(old and not new for old, new in zip(before, after, strict=True))
    won = sum(new and not old for old, new in zip(before, after, strict=True))
    p = binomtest(max(won, lost), lost + won, alternative="greater").pvalue if lost + won else 1.0
    passed = won >= lost or (p >= ALPHA and lost - won <= MAX_LOSS * len(before))
    name = f"labels for {task.replace('_', ' and ')}"
    return Check(
        name,
        passed,
        f"{'No worse' if passed else 'Worse'} on the {name}: {sum(after)} of {len(after)} right "
        f"against the champion's {sum(before)} (won {won}, lost {lost}, p = {p:.2g}).",
        improved=bool(won > lost and p < ALPHA),
    )


def _by_labels(champion: Model, challenger: Model, labelled: LabelledSet) -> list[Check]:
    """The check of `analyze`'s F1 if the labels allow it, and then that of each task."""
    if not any(text.labels for text in labelled.texts):
        return []
    before, after = (evaluate(model, labelled) for model in (champion, challenger))
    checks = {it: paired_test(it, before.correct[it], after.correct[it]) for it in before.correct}
    metric, name, task = _TARGET_LEAD if labelled.kind == "targets" else _LEAD
    if metric not in before.metrics:
        return [*checks.values()]
    old, new = before.metrics[metric], after.metrics[metric]
    finding = f"The {name} is {100 * new:.1f}, the champion's {100 * old:.1f}."
    lead = Check(name, old - new <= MAX_LOSS, finding, improved=new > old and checks[task].improved)
    return [lead, *checks.values()]


def _agreements(old: Opinions, new: Opinions) -> list[Check]:
    both = old.keys() & new.keys()
    alike = sum(bool(old[key] & new[key]) for key in both)
    checks = []
    for what, part, whole, floor in [
        ("aspects", 2 * len(both), len(old) + len(new), MIN_ASPECT_AGREEMENT),
        ("sentiments", alike, len(both), MIN_SENTIMENT_AGREEMENT),
    ]:
        if whole:
            # Rounded down, so that a share under its floor never reads as equal to it.
            percent = 1000 * part // whole / 10
            finding = f"Agrees with the champion on {percent:g}% of {what} (needs {floor:.0%})."
            checks.append(Check(f"agreement on {what}", part / whole >= floor, finding))
    return checks


def _collapses(old: Opinions, new: Opinions) -> list[Check]:
    before, after = _class_sizes(old), _class_sizes(new)
    return [
        Check(
            f"collapse of {name}",
            False,
            f"The {name} collapsed: found {after[name]} times, by the champion {size}.",
        )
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
