"""What a run shows in the Prefect UI: its log, its progress and its results."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any, cast
from uuid import UUID

import httpx
from prefect import get_run_logger
from prefect.artifacts import (
    create_link_artifact,
    create_markdown_artifact,
    create_progress_artifact,
    create_table_artifact,
    update_progress_artifact,
)

from absa_pipeline.tasks.pace import Pace
from absa_pipeline.tasks.watching import every, logged

_SECONDS_BETWEEN_UPDATES = 3


class PrefectWatcher:
    def tell(self, message: str) -> None:
        get_run_logger().info("%s", message)

    @contextmanager
    def follow(self, pace: Pace) -> Iterator[None]:
        name = escape(pace.name)
        bar = cast(UUID, create_progress_artifact(0, description=name))

        def update() -> None:
            # The work goes on if the server misses an update.
            with suppress(httpx.HTTPError):
                percent = round(100 * pace.share)
                update_progress_artifact(bar, percent, description=f"{name}: {escape(pace)}")

        with logged(pace, self.tell), every(_SECONDS_BETWEEN_UPDATES, update):
            yield
        update_progress_artifact(bar, 100, description=name)


def show_summary(title: str, facts: Mapping[str, object]) -> None:
    lines = [f"- **{name}**: {escape(it)}" for name, it in facts.items() if it is not None]
    create_markdown_artifact("\n".join([f"## {escape(title)}", "", *lines]), description="Summary")


def show_table(title: str, rows: Sequence[Mapping[str, object]]) -> None:
    if rows:
        create_table_artifact([dict(row) for row in rows], description=title)


def show_opinions(counts: Mapping[str, Mapping[str, int]]) -> None:
    show_table("Opinions", [{"aspect": aspect, **row} for aspect, row in counts.items()])


def show_scores(evaluation: Mapping[str, Any] | None) -> None:
    rows = [
        {"score": name, **{part: round(share, 3) for part, share in score.items()}}
        for name, score in (evaluation or {}).get("scores", {}).items()
    ]
    show_table("Scores, with 95% intervals", rows)


def show_link(title: str, url: str) -> None:
    create_link_artifact(url, link_text=title, description=title)


def escape(text: object) -> str:
    """Keep a user's words from being read as Markdown or HTML."""
    return re.sub(r"[\\`*_\[\]<>&|~#!]", r"\\\g<0>", " ".join(str(text).split()))
