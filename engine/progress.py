"""How slow work says how far it is, and learns that it is no longer wanted."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

listener: ContextVar[Callable[[float | None], None]] = ContextVar("listener", default=lambda share: None)


def report(share: float | None = None) -> None:
    """Tells this thread's listener the share done, if known. It may stop the work, by raising."""
    listener.get()(share)


@contextmanager
def stage(start: float, end: float) -> Iterator[None]:
    """What is reported within fills this stretch of the whole."""
    outer = listener.get()
    with _listening(lambda share: outer(None if share is None else start + (end - start) * share)):
        yield


@contextmanager
def without_share() -> Iterator[None]:
    """What is reported within can stop the work, but does not move the bar."""
    outer = listener.get()
    with _listening(lambda _share: outer(None)):
        yield


@contextmanager
def _listening(inner: Callable[[float | None], None]) -> Iterator[None]:
    token = listener.set(inner)
    try:
        yield
    finally:
        listener.reset(token)
