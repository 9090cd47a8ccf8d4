"""What the commands say on standard error: progress, notes, warnings and errors."""

import re
import warnings
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from rich.console import Console
from rich.text import Text

from absa_pipeline.tasks.pace import Pace
from absa_pipeline.tasks.watching import logged

# Reviews and file names can hold escape sequences, which a terminal would obey.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")

stderr = Console(stderr=True, markup=False, emoji=False, highlight=False)


def plain(text: object) -> Text:
    """Return a user's text in a form that a terminal only displays."""
    return Text(_CONTROL.sub("\ufffd", str(text)))


def say(message: object, *, label: str = "", style: str = "") -> None:
    stderr.print(
        Text.assemble((f"{label}: " if label else "", style), plain(message)), soft_wrap=True
    )


@contextmanager
def shown_warnings() -> Iterator[list[str]]:
    """Show each distinct doubt once, without Python's file and line, and collect them.

    Deprecation notices of the libraries underneath are nothing a user could act on.
    """
    seen: list[str] = []

    def show(message: Warning | str, category: type[Warning], *_: object, **__: object) -> None:
        if issubclass(category, UserWarning) and str(message) not in seen:
            seen.append(str(message))
            say(message, label="warning", style="bold yellow")

    with warnings.catch_warnings():
        warnings.simplefilter("always", UserWarning)
        warnings.showwarning = show
        yield seen


class TerminalWatcher:
    def tell(self, message: str) -> None:
        say(message)

    def follow(self, pace: Pace) -> AbstractContextManager[None]:
        return _bar(pace) if stderr.is_terminal else logged(pace, say)


@contextmanager
def _bar(pace: Pace) -> Iterator[None]:
    """It pulses until the work first says how far it is."""
    from rich.live import Live
    from rich.progress_bar import ProgressBar
    from rich.table import Table

    def draw() -> Table:
        line = Table.grid(padding=(0, 1))
        bar = ProgressBar(total=1, completed=pace.share, width=20, pulse=not pace.share)
        line.add_row(plain(f"{pace.name:12}"), bar, plain(pace))
        return line

    with Live(get_renderable=draw, console=stderr, transient=True, refresh_per_second=4):
        yield
