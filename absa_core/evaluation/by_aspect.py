"""How well each aspect's opinions are found, and how that changed from one model to the next."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypedDict

from absa_core.records import Label

ALPHA = 0.05


class Tally(TypedDict):
    """Counts of opinions. `wrong` numbers the texts, from 0, in which one is missed or made up."""

    labelled: int
    found: int
    right: int
    wrong: list[int]


def tally_by_aspect(
    gold: Sequence[Sequence[Label]], found: Sequence[Sequence[Label]], aspects: Iterable[str]
) -> dict[str, Tally]:
    """Over the aspects, the counts add up to those of `aspect_sentiment_f1`."""
    named = [label.aspect for labels in gold for label in labels if label.aspect]
    tallies = {it: Tally(labelled=0, found=0, right=0, wrong=[]) for it in [*aspects, *named]}
    for number, (labels, guesses) in enumerate(zip(gold, found, strict=True)):
        if not all(label.sentiment for label in labels):
            continue
        for aspect in {it.aspect for it in (*labels, *guesses) if it.aspect}:
            wanted, given = (
                {it.sentiment for it in side if it.aspect == aspect} for side in (labels, guesses)
            )
            tally = tallies[aspect]
            tally["labelled"] += len(wanted)
            tally["found"] += len(given)
            tally["right"] += len(wanted & given)
            tally["wrong"] += [number] * (wanted != given)
    return tallies


def f1(tallies: Iterable[Tally]) -> float | None:
    """None where nothing is labelled or found."""
    counts = [(it["right"], it["labelled"] + it["found"]) for it in tallies]
    whole = sum(both for _, both in counts)
    return 2 * sum(right for right, _ in counts) / whole if whole else None


def compare(before: Mapping[str, Tally], after: Mapping[str, Tally]) -> dict[str, Any]:
    """The change `overall`, and that of each of the `aspects` that both models have."""
    names = {name.casefold(): name for name in before}
    pairs = {
        name: (before[names[name.casefold()]], tally)
        for name, tally in after.items()
        if name.casefold() in names
    }
    return {
        "overall": _change(list(pairs.values())),
        "aspects": {name: _change([pair]) for name, pair in pairs.items()},
    }


def _change(pairs: Sequence[tuple[Tally, Tally]]) -> dict[str, Any]:
    """A text is `mended` if it holds fewer mistakes than it did. `clear` is by a sign test."""
    from scipy.stats import binomtest

    old, new = (Counter(text for pair in pairs for text in pair[side]["wrong"]) for side in (0, 1))
    mended, broken = len(old - new), len(new - old)
    return {
        "labelled": sum(after["labelled"] for _, after in pairs),
        "f1_before": f1(before for before, _ in pairs),
        "f1_after": f1(after for _, after in pairs),
        "mended": mended,
        "broken": broken,
        "clear": bool(mended != broken and binomtest(mended, mended + broken).pvalue < ALPHA),
    }
