"""What an evaluation gives back. Scores are shares, from 0 to 1."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Self

from absa_core.evaluation.by_aspect import Tally


@dataclass(frozen=True, slots=True)
class Score:
    """A figure and its 95% interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True, slots=True)
class Confusion:
    """`counts[i][j]` items are labelled `labels[i]` and were predicted as `labels[j]`."""

    labels: list[str]
    counts: list[list[int]]

    @classmethod
    def of(cls, pairs: Iterable[tuple[str, str]]) -> Self:
        """Count pairs of a label and a prediction."""
        seen = Counter(pairs)
        labels = sorted({label for pair in seen for label in pair})
        return cls(labels, [[seen[gold, guess] for guess in labels] for gold in labels])


@dataclass(frozen=True, slots=True)
class Evaluation:
    """A model's scores on one labelled file.

    A score that the file's labels cannot give is left out. `count` is the number of items: texts,
    or targets in a target file. `correct` says for each task which of its items were wholly right,
    in the file's order, so that two models can be compared item by item. `outcomes` and
    `fingerprints`, of an opinion file, let a report correct its counts: see `evaluation.outcomes`.
    """

    kind: str
    count: int
    scores: dict[str, Score]
    confusions: dict[str, Confusion]
    correct: dict[str, list[bool]]
    outcomes: dict[str, list[list[int]]] = field(default_factory=dict)
    fingerprints: list[str] = field(default_factory=list)
    by_aspect: dict[str, Tally] = field(default_factory=dict)

    @property
    def metrics(self) -> dict[str, float]:
        return {name: score.value for name, score in self.scores.items()}

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        return cls(
            kind=stored["kind"],
            count=stored["count"],
            scores={name: Score(**score) for name, score in stored["scores"].items()},
            confusions={name: Confusion(**it) for name, it in stored["confusions"].items()},
            correct=stored["correct"],
            outcomes=stored.get("outcomes", {}),
            fingerprints=stored.get("fingerprints", []),
            by_aspect=stored.get("by_aspect", {}),
        )
