"""Gathers the outcomes of trials into one row for each system, data set and task."""

from dataclasses import dataclass, field
from statistics import fmean, median, stdev
from typing import Any

from absa_core.benchmarks.outcome import Outcome
from absa_core.benchmarks.plan import Trial
from absa_core.benchmarks.published import published_accuracy

Row = dict[str, Any]
_Key = tuple[str, str, str, int | None]


@dataclass(slots=True)
class Results:
    _outcomes: dict[_Key, list[Outcome]] = field(default_factory=dict)
    _reasons: dict[_Key, str] = field(default_factory=dict)

    def add(self, trial: Trial, task: str, outcome: Outcome) -> None:
        self._outcomes.setdefault(_key(trial, task), []).append(outcome)

    def skip(self, trial: Trial, task: str, reason: str) -> None:
        self._reasons[_key(trial, task)] = reason

    def is_skipped(self, trial: Trial, task: str) -> bool:
        return _key(trial, task) in self._reasons

    def as_json(self) -> dict[str, list[Row]]:
        """Opinions are scored by F1 and have no accuracy, so their rows stand apart."""
        rows = [_row(key, outcomes) for key, outcomes in self._outcomes.items()]
        return {
            "results": [row for row in rows if row["task"] != "opinions"],
            "opinions": [row for row in rows if row["task"] == "opinions"],
            "skipped": [_names(key) | {"reason": why} for key, why in self._reasons.items()],
        }


def _key(trial: Trial, task: str) -> _Key:
    return trial.system.name, trial.dataset.name, task, trial.seed_words


def _names(key: _Key) -> Row:
    return dict(zip(("system", "dataset", "task", "seed_words"), key, strict=True))


def _row(key: _Key, outcomes: list[Outcome]) -> Row:
    row = _names(key) | {"seeds": len(outcomes)}
    for name in outcomes[0].scores:
        values = [outcome.scores[name] for outcome in outcomes if name in outcome.scores]
        row[name] = round(fmean(values), 2)
        row[f"{name}_sd"] = round(stdev(values), 2) if len(values) > 1 else None
    speeds = [outcome.per_second for outcome in outcomes if outcome.per_second]
    return row | {
        "per_second": round(median(speeds), 1) if speeds else None,
        "published_accuracy": published_accuracy(*key[:3]),
        "settings": outcomes[0].choice,
    }
