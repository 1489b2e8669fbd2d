"""Long work says how far it is; a job or a command listens."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[float], None]


def ignore(share: float) -> None:
    """The listener for work whose progress nobody needs."""


_listener: ContextVar[Listener] = ContextVar("progress", default=ignore)


def report(share: float) -> None:
    """Says what share of the work is done, from 0 to 1."""
    listener = _listener.get()
    listener(share)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


@contextmanager
def part(start: float, end: float) -> Iterator[None]:
    """Inside, 0 to 1 stands for `start` to `end` of the whole."""
    report_to_whole = _listener.get()
    with listening(lambda share: report_to_whole(start + share * (end - start))):
        yield
    report_to_whole(end)
