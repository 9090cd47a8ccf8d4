"""Send each piece of bad news once to each of a project's addresses."""

import json
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from absa_core.report.flags import FLAGS_FILE, Flag, read_flags
from absa_core.storage.atomic import atomic_file
from absa_pipeline.tasks.cache.fingerprint import hash_of
from absa_pipeline.tasks.watching import tell
from absa_pipeline.tasks.workspace.layout import Workspace

MAX_LINES = 10
MAX_LINE_CHARS = 500


@dataclass(frozen=True, slots=True)
class Alerts:
    """What was sent is kept in the workspace, as hashes: it may quote a customer."""

    workspace: Workspace
    name: str
    addresses: Sequence[str]

    def flags(self, report_url: str | None) -> None:
        current = self.workspace.dataset(self.name) / "current"
        footer = f"Report: {report_url or current / 'report.html'}"
        self._send("flags", "new in the report", read_flags(current / FLAGS_FILE), footer)

    def set_aside(self, files: Sequence[Mapping[str, str]]) -> None:
        """`files` are all that are set aside. One that is mended and goes bad again is news."""
        news = [Flag(it["file"], f"{it['file']}: {it['reason']}") for it in files]
        self._send("files", "set aside from the inbox", news, lasting=False)

    def failed(self, flow: str, cause: str, message: str) -> None:
        self._send(flow, f"{flow} failed", [Flag(cause, message)], lasting=False)

    def succeeded(self, flow: str) -> None:
        """After this, the same failure is news again."""
        self._send(flow, "", [], lasting=False)

    def _send(
        self, topic: str, title: str, news: list[Flag], *footer: str, lasting: bool = True
    ) -> None:
        if not self.addresses:
            return
        from absa_pipeline.tasks.destinations import destinations

        file = self.workspace.alerts(self.name)
        with self.workspace.lock(f"alerts-{self.name}"):
            ledger: dict[str, Any] = json.loads(file.read_bytes()) if file.exists() else {}
            for destination in destinations(self.addresses):
                topics = ledger.setdefault(hash_of(destination.address), {})
                # Under any topic: a failed first training fails the scoring that started it.
                sent = [record for records in topics.values() for record in records]
                fresh = [it for it in news if not any(_is_same(it, record) for record in sent)]
                known = news
                if fresh and destination.send(f"absa {self.name}: {title}", _body(fresh, footer)):
                    tell(f"alerted {destination.name}: {title}")
                elif fresh:
                    known = [it for it in news if it not in fresh]
                    warnings.warn(
                        f"An alert did not reach {destination.name}, and is left for the next "
                        "run. Check the address with `apprise -vv -b test URL`.",
                        stacklevel=1,
                    )
                kept = topics.get(topic, []) if lasting else []
                topics[topic] = kept + [it for it in map(_record, known) if it not in kept]
                with atomic_file(file) as partial:
                    partial.write_text(json.dumps(ledger))


def _record(flag: Flag) -> list[str]:
    return [hash_of(flag.subject), flag.start, flag.end]


def _is_same(flag: Flag, record: list[str]) -> bool:
    subject, start, end = record
    return subject == hash_of(flag.subject) and flag.start <= end and start <= flag.end


def _body(news: list[Flag], footer: Sequence[str]) -> str:
    lines = [" ".join(it.text.split())[:MAX_LINE_CHARS] for it in news[:MAX_LINES]]
    more = [f"And {len(news) - MAX_LINES:,} more."] if len(news) > MAX_LINES else []
    return "\n".join([*lines, *more, *footer])
