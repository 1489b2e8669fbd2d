"""Long work says how far it is; a job or a command listens."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_listener: ContextVar[Callable[[float], None]] = ContextVar("progress", default=lambda share: None)


def report(share: float) -> None:
    _listener.get()(share)


@contextmanager
def listening(listener: Callable[[float], None]) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


@contextmanager
def part(start: float, end: float) -> Iterator[None]:
    """Inside, 0 to 1 stands for `start` to `end` of the whole."""
    outer = _listener.get()
    with listening(lambda share: outer(start + share * (end - start))):
        yield
    outer(end)
