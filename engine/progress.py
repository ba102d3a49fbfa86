"""How slow work says how far it is, and learns that it is no longer wanted."""

from collections.abc import Callable
from contextvars import ContextVar

# Gets the share done, from 0 to 1. It stops the work by raising.
Progress = Callable[[float], None]

listener: ContextVar[Callable[[float | None], None]] = ContextVar("listener", default=lambda share: None)


def report(share: float | None = None) -> None:
    """Tells this thread's listener, which may stop the work here. Every long loop calls it."""
    listener.get()(share)
