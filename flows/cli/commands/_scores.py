"""A model's scores, and their change, in plain words."""

from collections.abc import Mapping
from typing import Any

from rich.console import Console

from absa_pipeline.flows.cli.commands._tables import print_table
from absa_pipeline.flows.cli.terminal import plain

FEW_LABELS = 20
MISTAKES_SHOWN = 5

_OTHER_SCORES = {
    "aspect_f1": "Aspects alone, F1",
    "target_f1": "The exact words that are judged, F1",
    "aspect_accuracy": "Right aspect, if the model must name one",
    "sentiment_accuracy": "Right sentiment, if the model must name one",
}


def print_evaluation(console: Console, result: Mapping[str, Any]) -> None:
    """`result` has the `scores` and `by_aspect` of an evaluation, or None for them."""
    if not (scores := result["scores"]):
        return
    if "aspect_sentiment_f1" in scores:
        right, found = (scores[f"aspect_sentiment_{it}"]["value"] for it in ("precision", "recall"))
        _heading(console, f"F1 of aspect and sentiment: {_score(scores['aspect_sentiment_f1'])}")
        console.print(f"Of the opinions that the model gives, {right:.0%} are right.")
        console.print(f"Of the labelled opinions, it finds {found:.0%}.")
        _print_aspects(console, result["by_aspect"])
    console.print()
    for name, words in _OTHER_SCORES.items():
        if name in scores:
            console.print(f"{words}: {_score(scores[name])}")


def print_mistakes(console: Console, confusions: Mapping[str, Any]) -> None:
    mistakes = [
        (count, _mistake(wanted, given))
        for confusion in confusions.values()
        for wanted, counts in zip(confusion["labels"], confusion["counts"], strict=True)
        for given, count in zip(confusion["labels"], counts, strict=True)
        if count and wanted != given
    ]
    if mistakes:
        rows = sorted(mistakes, key=lambda it: -it[0])[:MISTAKES_SHOWN]
        print_table(console, "Commonest mistakes", ["times", "the model"], rows)


def print_change(console: Console, change: Mapping[str, Any]) -> None:
    """`change` is what `by_aspect.compare` gave."""
    overall = change["overall"]
    before, after = _points(overall["f1_before"]), _points(overall["f1_after"])
    _heading(console, f"F1 of aspect and sentiment went from {before} to {after}")
    console.print(
        f"It is {_verdict(overall)}: {overall['mended']} sentences have fewer mistakes, "
        f"and {overall['broken']} have more."
    )
    rows = [
        [
            aspect,
            *(_points(it[side]) for side in ("f1_before", "f1_after")),
            *(it["mended"], it["broken"], _verdict(it)),
        ]
        for aspect, it in change["aspects"].items()
    ]
    print_table(console, "By aspect", ["aspect", "F1 was", "F1 is", "mended", "broken", ""], rows)


def _print_aspects(console: Console, by_aspect: Mapping[str, Any]) -> None:
    from absa_core.evaluation.by_aspect import f1

    rows = [
        [
            aspect,
            _points(f1([it])),
            f"{it['right']:,} of {it['found']:,}",
            f"{it['right']:,} of {it['labelled']:,}",
            "too few to judge" if it["labelled"] < FEW_LABELS else "",
        ]
        for aspect, it in by_aspect.items()
    ]
    print_table(console, "By aspect", ["aspect", "F1", "are right", "are found", ""], rows)


def _heading(console: Console, text: str) -> None:
    console.print()
    console.print(plain(text), style="bold")


def _mistake(wanted: str, given: str) -> str:
    from absa_core.evaluation.opinions import NOTHING

    if given == NOTHING:
        return f"missed an opinion that is labelled {wanted}"
    return f"said {given} where " + (
        "the labels do not" if wanted == NOTHING else f"the label is {wanted}"
    )


def _verdict(change: Mapping[str, Any]) -> str:
    if change["mended"] == change["broken"]:
        return "about the same" if change["mended"] else "the same"
    direction = "better" if change["mended"] > change["broken"] else "worse"
    return direction if change["clear"] else f"{direction}, maybe by chance"


def _points(share: float | None) -> str:
    return "-" if share is None else f"{100 * share:.1f}"


def _score(score: Mapping[str, float]) -> str:
    value, low, high = (_points(score[it]) for it in ("value", "low", "high"))
    return f"{value} out of 100 (95% interval {low} to {high})"
