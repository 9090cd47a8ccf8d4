"""What one system scored on one test file."""

import json
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Self, TypeVar

from absa_core.evaluation import Confusion
from absa_core.evaluation.metrics import class_scores

Item = TypeVar("Item")

_FILE = "outcome.json"
_WARM_UP_ITEMS = 20


@dataclass(frozen=True, slots=True)
class Outcome:
    """`scores` are in percent. `choice` holds the settings that a baseline's search chose."""

    scores: dict[str, float]
    per_second: float | None = None
    choice: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def of(
        cls, predict: Callable[[list[Item]], Sequence[str]], items: list[Item], gold: Sequence[str]
    ) -> Self:
        predict(items[:_WARM_UP_ITEMS])
        started = time.perf_counter()
        predicted = predict(items)
        per_second = len(items) / (time.perf_counter() - started)
        return cls(percent_scores(gold, predicted), per_second)

    def write(self, folder: Path) -> None:
        (folder / _FILE).write_text(json.dumps(asdict(self)), encoding="utf-8")

    @classmethod
    def read(cls, folder: Path) -> Self:
        return cls(**json.loads((folder / _FILE).read_bytes()))


def percent_scores(gold: Sequence[str], predicted: Sequence[str]) -> dict[str, float]:
    confusion = Confusion.of(zip(gold, predicted, strict=True))
    return {name: 100 * score.value for name, score in class_scores(confusion).items()}
