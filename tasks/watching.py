"""How a run tells whoever watches it, at a terminal or in the Prefect UI, what it is doing."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from contextvars import ContextVar, copy_context
from threading import Event, Thread
from typing import Protocol

from absa_pipeline.tasks.pace import Pace

SECONDS_BETWEEN_LINES = 15


class Watcher(Protocol):
    def tell(self, message: str) -> None: ...

    def follow(self, pace: Pace) -> AbstractContextManager[None]: ...


_watchers: ContextVar[tuple[Watcher, ...]] = ContextVar("watchers", default=())


@contextmanager
def watched_by(watcher: Watcher) -> Iterator[None]:
    token = _watchers.set((*_watchers.get(), watcher))
    try:
        yield
    finally:
        _watchers.reset(token)


def tell(message: str) -> None:
    for watcher in _watchers.get():
        watcher.tell(message)


@contextmanager
def following(name: str) -> Iterator[Pace]:
    """Show every watcher that the block has started, and how far it says it is."""
    pace = Pace(name)
    with ExitStack() as stack:
        for watcher in _watchers.get():
            stack.enter_context(watcher.follow(pace))
        yield pace


def logged(pace: Pace, write: Callable[[str], None]) -> AbstractContextManager[None]:
    """Follow work in a log: a line as it starts, and more for as long as it lasts."""
    write(f"started {pace.name}")
    return every(SECONDS_BETWEEN_LINES, lambda: write(f"running {pace.name}: {pace}"))


@contextmanager
def every(seconds: float, act: Callable[[], None]) -> Iterator[None]:
    """From another thread, so that work that never reports is still seen to be alive."""
    ended = Event()

    def repeat() -> None:
        while not ended.wait(seconds):
            act()

    thread = Thread(target=copy_context().run, args=(repeat,), daemon=True)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join()
