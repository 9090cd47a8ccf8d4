"""What an evaluation keeps so that counts of opinions can be corrected for the model's errors."""

from collections import Counter
from collections.abc import Iterable, Sequence

from xxhash import xxh32_hexdigest

from absa_core.evaluation.opinions import Found, Labels
from absa_core.readers.labels.audit_sheet import sentence_key

SILENT, MENTIONS, COMPLAINS = OUTCOMES = (0, 1, 2)
"""What a text does about one aspect. One that complains does not count under `MENTIONS`."""

FINGERPRINTS_KEPT = 40


def count_outcomes(
    gold: Sequence[Labels], found: Sequence[Sequence[Found]], aspects: Iterable[str]
) -> dict[str, list[list[int]]]:
    """For each aspect, the texts by `[labelled][predicted]` outcome, of those fully labelled."""
    texts = [
        (labels, [it.label for it in opinions])
        for labels, opinions in zip(gold, found, strict=True)
        if all(label.sentiment for label in labels)
    ]

    def outcome(labels: Labels, aspect: str) -> int:
        sentiments = {label.sentiment for label in labels if label.aspect == aspect}
        return COMPLAINS if "negative" in sentiments else MENTIONS if sentiments else SILENT

    def table(aspect: str) -> list[list[int]]:
        pairs = Counter((outcome(true, aspect), outcome(said, aspect)) for true, said in texts)
        return [[pairs[true, said] for said in OUTCOMES] for true in OUTCOMES]

    return {aspect: table(aspect) for aspect in aspects} if texts else {}


def fingerprint(text: str) -> str:
    """Enough to recognise a sentence among reviews, and too little to recover it."""
    return xxh32_hexdigest(sentence_key(text).encode())


def fingerprints(texts: Iterable[str]) -> list[str]:
    """Those of a random few of the texts."""
    return sorted(set(map(fingerprint, texts)))[:FINGERPRINTS_KEPT]
