"""What the baselines of the co-attention table learn from: labelled targets and word vectors."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from absa_core.common.arrays import Floats
from absa_core.records import LabelledText
from absa_core.text.sentences import split


class Target(NamedTuple):
    text: str
    start: int
    end: int


Predict = Callable[[list[Target]], list[str]]


class Examples(NamedTuple):
    targets: list[Target]
    sentiments: list[str]

    @classmethod
    def of(cls, items: Sequence[LabelledText]) -> "Examples":
        examples = cls([], [])
        for item in items:
            for label in item.labels:
                if label.start is not None and label.end is not None and label.sentiment:
                    examples.targets.append(Target(item.text, label.start, label.end))
                    examples.sentiments.append(label.sentiment)
        return examples


@dataclass(frozen=True, slots=True)
class TargetTask:
    train: Examples
    dev: Examples
    vectors: dict[str, Floats]
    seed: int


class Parts(NamedTuple):
    """The words before a target, in it and after it."""

    left: list[str]
    target: list[str]
    right: list[str]


def parts_of(targets: Sequence[Target]) -> list[Parts]:
    pieces = [it for text, a, b in targets for it in (text[:a], text[a:b], text[b:])]
    corpus = split(pieces, whole=True)
    words = [corpus.words[number] for number in corpus.sentences.values.tolist()]
    bounds = corpus.sentences.bounds.tolist()
    rows = [words[bounds[at] : bounds[at + 1]] for at in range(len(pieces))]
    return [Parts(*rows[at : at + 3]) for at in range(0, len(rows), 3)]
