"""What a baseline is: a module with a grid of settings to search and a function `fit`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, Protocol, TypeVar

Task = TypeVar("Task", contravariant=True)
Item = TypeVar("Item")

Choice = Mapping[str, Any]
"""One value for each setting of a grid."""


class Baseline(Protocol[Task, Item]):
    """`fit` learns a task and returns a function that gives each item's class."""

    @property
    def GRID(self) -> Mapping[str, Sequence[Any]]: ...

    def fit(self, task: Task, choice: Choice) -> Callable[[list[Item]], list[str]]: ...


@dataclass(frozen=True, slots=True)
class Candidate:
    choice: Choice
    dev_score: float
    predict: Callable[[list[Any]], list[str]]


def every_choice(grid: Mapping[str, Sequence[Any]]) -> list[Choice]:
    return [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]


def search(
    baseline: Baseline[Task, Item],
    task: Task,
    choices: Sequence[Choice],
    dev: list[Item],
    judge: Callable[[list[str]], float],
) -> Candidate:
    """Fit every choice, and keep the one whose predictions for `dev` are judged highest."""

    def tried(choice: Choice) -> Candidate:
        predict = baseline.fit(task, choice)
        return Candidate(choice, judge(predict(dev)), predict)

    return max(map(tried, choices), key=lambda candidate: candidate.dev_score)
