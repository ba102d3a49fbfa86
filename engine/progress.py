"""How slow work says how far it is, and learns that it is no longer wanted."""

from collections.abc import Callable
from contextvars import ContextVar

listener: ContextVar[Callable[[float | None], None]] = ContextVar("listener", default=lambda share: None)


def report(share: float | None = None) -> None:
    """Tells this thread's listener the share done, if known. It may stop the work, by raising."""
    listener.get()(share)
