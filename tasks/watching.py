"""How a run tells whoever watches it, at a terminal or in the Prefect UI, what it is doing."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from contextvars import ContextVar
from typing import Protocol

from absa_core.common.progress import Progress


class Watcher(Protocol):
    def tell(self, message: str) -> None: ...

    def follow(self, name: str) -> AbstractContextManager[Progress]: ...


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
def following(name: str) -> Iterator[Progress]:
    """Show a progress bar to every watcher while the block runs."""
    with ExitStack() as stack:
        bars = [stack.enter_context(watcher.follow(name)) for watcher in _watchers.get()]

        def progress(share: float) -> None:
            for bar in bars:
                bar(share)

        yield progress
