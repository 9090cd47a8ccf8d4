"""The benchmark's results as tables, and the tables as Markdown."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

_CLASS_COLUMNS = {
    "accuracy": "accuracy",
    "published_accuracy": "published",
    "precision": "precision",
    "recall": "recall",
    "macro_f1": "macro-F1",
    "per_second": "items a second",
    "seeds": "seeds",
}
_OPINION_COLUMNS = {
    "aspect_f1": "aspect F1",
    "aspect_sentiment_f1": "with sentiment",
    "target_f1": "target span",
    "neutral_recall": "neutral recall",
    "aspect_calibration_error": "aspect ECE",
    "sentiment_calibration_error": "sentiment ECE",
    "seeds": "seeds",
}


class Table(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str]]

    def markdown(self) -> str:
        rows = [self.header, ["---"] * len(self.header), *self.rows]
        lines = (" | ".join(cell.replace("|", r"\|") for cell in row) for row in rows)
        return f"## {self.title}\n\n" + "".join(f"| {line} |\n" for line in lines)


def tables(found: Mapping[str, Any]) -> Iterator[Table]:
    """One table for each task and data set, then the topics' words, then what was skipped."""
    groups: dict[tuple[str, str], list[Mapping[str, Any]]] = {}
    for row in (*found["results"], *found["opinions"]):
        groups.setdefault((row["task"], row["dataset"]), []).append(row)
    for (task, dataset), rows in groups.items():
        columns = _OPINION_COLUMNS if task == "opinions" else _CLASS_COLUMNS
        yield _table(f"{task}: {dataset}", {"seed_words": "seed words", **columns}, rows)
    for dataset, aspects in found["topic_words"].items():
        words = [
            [aspect, sentiment, ", ".join(top[:5])]
            for aspect, sentiments in aspects.items()
            for sentiment, top in sentiments.items()
        ]
        yield Table(f"joint topics: {dataset}", ["aspect", "sentiment", "top words"], words)
    if found["skipped"]:
        yield _table("skipped", {it: it for it in ("dataset", "task", "reason")}, found["skipped"])


def speed_table(rows: Sequence[Mapping[str, Any]]) -> Table:
    def described(timing: Mapping[str, Any]) -> list[str]:
        return [timing["name"], f"{timing['seconds']:.4g}", f"{timing['peak_mb']:,.0f}"]

    def ratio(row: Mapping[str, Any]) -> str:
        fast = row["times_as_fast"]
        return f"{fast:.1f} times as fast" if fast >= 1 else f"{1 / fast:.1f} times as long"

    header = ["ours", "seconds", "peak MB", "peer", "seconds", "peak MB", "ratio"]
    return Table(
        "speed", header, [[*described(it), *described(it["peer"]), ratio(it)] for it in rows]
    )


def _table(title: str, columns: Mapping[str, str], rows: Sequence[Mapping[str, Any]]) -> Table:
    filled = [name for name in columns if any(row.get(name) is not None for row in rows)]
    cells = [[row["system"], *(_cell(row, name) for name in filled)] for row in rows]
    return Table(title, ["system", *(columns[name] for name in filled)], cells)


def _cell(row: Mapping[str, Any], name: str) -> str:
    value, spread = row.get(name), row.get(f"{name}_sd")
    if not isinstance(value, float):
        return "" if value is None else str(value)
    if name == "per_second":
        return f"{value:,.0f}"
    return f"{value:.1f}" if spread is None else f"{value:.1f} ± {spread:.1f}"
